// A `stridelab serve` of the test's own, and requests to it with any headers and an unchanged path.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { contextsOf, environment, program } from './harness.mjs';

export async function eventually(condition) {
  for (const end = Date.now() + Number(process.env.PATIENCE ?? 120_000); !(await condition()); await sleep(30)) {
    if (Date.now() > end) throw new Error(`This never became true: ${condition}`);
  }
}

export function send(port, path, { method = 'GET', headers = {}, body, signal } = {}) {
  return new Promise((resolve, reject) => {
    const request = http.request({ host: '127.0.0.1', port, path, method, headers, signal }, async (response) => {
      const bytes = Buffer.concat(await response.toArray());
      resolve({ status: response.statusCode, headers: response.headers, bytes, text: bytes.toString() });
    });
    request.on('error', reject).end(body);
  });
}

export async function startServer(t, folder, options = ['--port', '0']) {
  const child = spawn(program, ['serve', folder, ...options], { env: environment });
  const exited = once(child, 'exit');
  const stop = async (signal = 'SIGINT') => (child.kill(signal), (await exited)[0]);
  t.after(async () => {
    // Pages first, since one that polls a server that has gone logs an error.
    await Promise.all(contextsOf(t).map((context) => context.close()));
    await stop();
  });
  let errors = '';
  child.stderr.on('data', (text) => (errors += text));
  const [address] = await Promise.race([
    once(createInterface(child.stdout), 'line'),
    once(child, 'close').then(([status]) => Promise.reject(new Error(`status ${status}: ${errors}`))),
  ]);
  await eventually(() => /port \d+/.test(errors));
  const port = Number(/port (\d+)/.exec(errors)[1]);
  const token = new URL(address).searchParams.get('token');
  const children = () =>
    fs.readdirSync(`/proc/${child.pid}/task`).flatMap((task) => readIfThere(`/proc/${child.pid}/task/${task}/children`).split(' ').filter(Boolean));
  const api = (method, path, body, more) => send(port, `/${token}/api/${path}`, { method, body, ...more });
  return { address, port, token, stop, children, api };
}

export function readIfThere(file) {
  try {
    return fs.readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}

// Forwards from a port of its own, as `ssh -L` does. `change` may rewrite the path and headers, as a proxy does.
export async function startForwarder(t, target, change = (request) => request) {
  const forwarder = http.createServer((request, response) => {
    const { url: path, headers } = change({ url: request.url, headers: request.headers });
    const onward = http.request({ host: '127.0.0.1', port: target(), method: request.method, path, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
    request.pipe(onward).on('error', () => response.writeHead(502).end());
  });
  await once(forwarder.listen(0, '127.0.0.1'), 'listening');
  t.after(() => forwarder.close().closeAllConnections());
  return forwarder.address().port;
}
