// Headless Chromium, and the window in one of its pages, used through real clicks and keys.
import assert from 'node:assert/strict';
import { contextsOf, requirePackage } from './harness.mjs';

const { chromium } = requirePackage('playwright-core');
const { PNG } = requirePackage('pngjs');

const patienceMilliseconds = 120_000;

export const readPng = (bytes) => PNG.sync.read(bytes);

// Start one for each file of tests, and close it after them.
export function startBrowser(options = []) {
  return chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-gpu-compositing', ...options],
  });
}

/**
 * A page with storage of its own; `options` are those of Playwright's newContext(). The test fails if the page throws,
 * logs an error that `expectedErrors` does not match, or asks for anything outside the folder of `url`.
 */
export async function openPage(t, browser, url, { expectedErrors = /^$/, ...options } = {}) {
  const context = await browser.newContext({ viewport: { width: 1024, height: 640 }, ...options });
  contextsOf(t).push(context);
  context.setDefaultTimeout(patienceMilliseconds);
  const home = new URL('.', url).href;
  const complaints = [];
  context.on('weberror', (error) => complaints.push(error.error().stack));
  context.on('console', (message) => {
    const isComplaint = message.type() === 'error' || message.text().includes('WebGL:');
    if (isComplaint && !expectedErrors.test(message.text())) complaints.push(message.text());
  });
  context.on('request', (request) => {
    if (!request.url().startsWith(home) && !/^(data|blob):/.test(request.url())) complaints.push(request.url());
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(complaints, []);
  });
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

export async function openWindow(t, browser, url, options) {
  const window = new LiveWindow(await openPage(t, browser, url, options));
  await window.rest();
  return window;
}

export class LiveWindow {
  constructor(page) {
    this.page = page;
  }

  // Waits until all input and all runs have been drawn, and gives the Place (web/page/types.ts).
  async rest() {
    const isAtRest = () => globalThis.Stridelab?.viewer?.atRest && globalThis.Stridelab.viewer.place;
    const place = await this.page.waitForFunction(isAtRest, null, { polling: 20 });
    return (this.place = await place.jsonValue());
  }

  // Each named thing on the screen, with its box in the page's own units.
  async landmarks() {
    const { areas, left, top, density } = await this.page.evaluate(() => {
      const { viewer } = globalThis.Stridelab;
      const { left, top } = viewer.canvas.getBoundingClientRect();
      return { areas: viewer.landmarks(), left, top, density: devicePixelRatio };
    });
    const box = ([x0, y0, x1, y1]) => ({
      x: left + (x0 + x1) / 2 / density,
      y: top + (y0 + y1) / 2 / density,
      width: (x1 - x0) / density,
      height: (y1 - y0) / density,
    });
    return Object.fromEntries(Object.entries(areas).map(([name, area]) => [name, box(area)]));
  }

  async find(name) {
    const landmarks = await this.landmarks();
    assert.ok(name in landmarks, `the screen does not show "${name}", only: ${Object.keys(landmarks).join('; ')}`);
    return landmarks[name];
  }

  async shows(name) {
    return name in (await this.landmarks());
  }

  // These three give the Place that they lead to.
  async click(name) {
    const { x, y } = await this.find(name);
    await this.page.mouse.click(x, y);
    return this.rest();
  }

  async tap(name) {
    const { x, y } = await this.find(name);
    await this.page.touchscreen.tap(x, y);
    return this.rest();
  }

  async press(key) {
    await this.page.keyboard.press(key);
    return this.rest();
  }

  // After an action that changes the page's address from outside the window.
  async after(action) {
    await this.page.evaluate(() => (globalThis.Stridelab.viewer.place = undefined));
    await action();
    return this.rest();
  }

  async picture() {
    return readPng(await this.page.screenshot());
  }
}

// The share of pixels that differ by more than rounding and the smoothing of edges explain.
export function difference(one, other) {
  const visibleStep = 40;
  assert.deepEqual([one.width, one.height], [other.width, other.height]);
  let different = 0;
  for (let at = 0; at < one.data.length; at += 4) {
    if ([0, 1, 2].some((part) => Math.abs(one.data[at + part] - other.data[at + part]) > visibleStep)) different++;
  }
  return different / (one.width * one.height);
}
