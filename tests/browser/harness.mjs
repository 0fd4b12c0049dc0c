// The built `stridelab`, and folders and servers of a test's own. run.sh sets the variables.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { createRequire } from 'node:module';
import os from 'node:os';
import path from 'node:path';
import { gzipSync } from 'node:zlib';

export const sourceFolder = path.resolve(import.meta.dirname, '../..');
export const requirePackage = createRequire(path.join(sourceFolder, 'web/package.json'));
export const program = path.join(process.env.STRIDELAB_BUILD, 'bin/stridelab');
export const hasGraphics = fs.existsSync(path.join(process.env.STRIDELAB_BUILD, 'lib/libstridelab_window.so'));
const home = path.join(process.env.STRIDELAB_BUILD, 'tests/home'); // as in tests/support/user_folders.cpp
export const environment = {
  ...process.env,
  DISPLAY: '',
  WAYLAND_DISPLAY: '',
  XDG_CACHE_HOME: path.join(home, 'cache'),
  XDG_CONFIG_HOME: path.join(home, 'config'),
  XDG_STATE_HOME: path.join(home, 'state'),
  XDG_DATA_HOME: path.join(home, 'data'),
};

// `t` is a test's context, or anything else with after().
export function temporaryFolder(t) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'stridelab é '));
  t.after(() => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

// Rejects unless it ends with that status.
export function stridelab(words, { status = 0, cwd } = {}) {
  return new Promise((resolve, reject) =>
    execFile(program, words, { env: environment, cwd }, (error, out, err) => {
      if ((error ? error.code : 0) === status) resolve({ out, err });
      else reject(new Error(`stridelab ${words.join(' ')} ended with ${error?.code ?? error?.signal ?? 0}:\n${err}`));
    }),
  );
}

// A static host that has the folder under a path, as GitHub Pages does. `sent` lists each file with its gzipped size.
export async function host(t, folder) {
  const prefix = '/people/a.teacher/cuda/';
  const types = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.png': 'image/png' };
  const sent = [];
  const server = http.createServer((request, response) => {
    const { pathname } = new URL(request.url, 'http://host');
    const name = pathname.slice(prefix.length) || 'index.html';
    const file = path.join(folder, name);
    if (!pathname.startsWith(prefix) || !fs.existsSync(file)) return response.writeHead(404).end();
    const body = gzipSync(fs.readFileSync(file));
    sent.push({ name, bytes: body.length });
    response.writeHead(200, { 'Content-Type': types[path.extname(file)] ?? 'text/plain', 'Content-Encoding': 'gzip' });
    response.end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}${prefix}`, sent };
}

const contextsByTest = new WeakMap();

// The browser contexts that a test has opened.
export function contextsOf(t) {
  if (!contextsByTest.has(t)) contextsByTest.set(t, []);
  return contextsByTest.get(t);
}
