// Runs the binary that IMVAR names, and the browsers that CHROMIUM and FIREFOX name or PATH has.

import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { chromium, firefox } from 'playwright-core';

const BINARY = resolve(process.env.IMVAR ?? join(import.meta.dirname, '../../target/release/imvar'));

const onPath = (program) => execFileSync('which', [program], { encoding: 'utf8' }).trim();

/** In the browser that BROWSER names: `firefox`, or else Chromium. */
export function launch() {
  if (process.env.BROWSER === 'firefox') return launchFirefox();
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath('chromium') });
}

/** Playwright is held at a version that sends no command which Debian's Firefox lacks. */
export function launchFirefox() {
  return firefox.launch({ channel: 'moz-firefox', executablePath: process.env.FIREFOX ?? onPath('firefox-esr') });
}

export const PHONE = { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true };

/** A temporary folder to run imvar in. */
export class Folder {
  path = mkdtempSync(join(tmpdir(), 'imvar-'));

  imvar(...words) {
    return spawnSync(BINARY, words, { cwd: this.path, encoding: 'utf8', maxBuffer: Infinity });
  }

  json(...words) {
    return JSON.parse(this.imvar(...words, '--format', 'json').stdout);
  }

  start(...words) {
    return spawn(BINARY, words, { cwd: this.path });
  }

  write(file, text) {
    mkdirSync(dirname(join(this.path, file)), { recursive: true });
    writeFileSync(join(this.path, file), text);
  }

  edit(file, from, to) {
    const text = readFileSync(join(this.path, file), 'utf8');
    if (!text.includes(from)) throw new Error(`${file} does not hold ${from}`);
    this.write(file, text.replace(from, to));
  }

  url(file) {
    return pathToFileURL(join(this.path, file)).href;
  }

  /** Starts `imvar review`, and returns its address and the means to end it. */
  async review(by = 'tailor') {
    const server = this.start('review', '--by', by);
    const [url] = await once(createInterface(server.stdout), 'line');
    return { url, end: () => server.kill() };
  }

  remove() {
    rmSync(this.path, { recursive: true });
  }
}

/** Opens a page, and keeps in `page.trouble` each of its errors and each request that leaves its own folder. */
export async function open(browser, url, { before, ...options } = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  page.setDefaultTimeout(20_000);
  page.trouble = [];
  page.on('pageerror', (error) => page.trouble.push(error.message));
  page.on('console', (message) => message.type() === 'error' && page.trouble.push(message.text()));
  page.on(
    'request',
    (request) =>
      [new URL('.', url).href, 'data:'].some((start) => request.url().startsWith(start)) ||
      page.trouble.push(request.url()),
  );
  await before?.(page);
  await page.goto(url);
  await page.locator('h1').waitFor();
  return page;
}

/** A page for one test. It is closed after it, and must not have had an error that `isExpected` does not allow. */
export async function visit(context, browser, url, { isExpected = () => false, ...options } = {}) {
  const page = await open(browser, url, options);
  context.after(async () => {
    await page.context().close();
    assert.deepEqual(
      page.trouble.filter((trouble) => !isExpected(trouble)),
      [],
    );
  });
  return page;
}

/** A folder for one test. */
export function scratch(context, folder = new Folder()) {
  context.after(() => folder.remove());
  return folder;
}

export const heading = (page, name) => page.getByRole('heading', { name }).waitFor();

/** How large a picture draws its scene, and where. */
export const viewOf = (picture) =>
  picture.locator('.world').evaluate((world) => ['a', 'e', 'f'].map((key) => world.getCTM()[key]));

export function assertSameView(view, other) {
  assert.ok(Math.abs(view[0] / other[0] - 1) < 1e-3, `the scales are ${view[0]} and ${other[0]}`);
  assert.ok(Math.hypot(view[1] - other[1], view[2] - other[2]) < 1, `the views are ${view} and ${other}`);
}

/** Waits for the frame in which all that has been put on the page is drawn. */
export const drawn = (page) =>
  page.evaluate(() => new Promise((done) => globalThis.requestAnimationFrame(() => setTimeout(done))));

/** The example shop's customers from A, after three unrelated edits, with the report in `report`. */
export function shopWithThreeEdits() {
  const shop = new Folder();
  shop.imvar('init', '--example', 'shop');
  shop.imvar('run', 'A*');
  shop.imvar('accept', '--all');
  shop.edit('blocks/collar.rhai', '"collar_point", 68', '"collar_point", 75');
  shop.edit('models/skirt.rhai', 'back.notch(zip_end);', '');
  shop.edit('models/bodice.rhai', 'drill_hole(frame.bust)', 'drill_hole(frame.bust.up(5))');
  shop.imvar('run', 'A*', '--html', 'report');
  return shop;
}
