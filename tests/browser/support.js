// Runs the binary that IMVAR names, and the Chromium that CHROMIUM names or PATH has.

import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

const BINARY = resolve(process.env.IMVAR ?? join(import.meta.dirname, '../../target/release/imvar'));

export function launch() {
  const executablePath = process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  return chromium.launch({ executablePath });
}

/** A temporary folder to run imvar in. */
export class Folder {
  path = mkdtempSync(join(tmpdir(), 'imvar-'));

  imvar(...words) {
    return spawnSync(BINARY, words, { cwd: this.path, encoding: 'utf8', maxBuffer: Infinity });
  }

  json(...words) {
    return JSON.parse(this.imvar(...words, '--format', 'json').stdout);
  }

  write(file, text) {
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
  async review() {
    const server = spawn(BINARY, ['review', '--by', 'tailor'], { cwd: this.path });
    const [url] = await once(createInterface(server.stdout), 'line');
    return { url, end: () => server.kill() };
  }

  remove() {
    rmSync(this.path, { recursive: true });
  }
}

/** Opens a page, and keeps in `page.trouble` each of its errors and each request that leaves its own folder. */
export async function open(browser, url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  page.setDefaultTimeout(20_000);
  page.trouble = [];
  page.on('pageerror', (error) => page.trouble.push(error.message));
  page.on('console', (message) => message.type() === 'error' && page.trouble.push(message.text()));
  page.on('request', (request) => request.url().startsWith(new URL('.', url).href) || page.trouble.push(request.url()));
  await page.goto(url);
  await page.locator('h1').waitFor();
  return page;
}

/** The example shop after three edits that have nothing to do with each other, with its report in `report`. */
export function shopWithThreeEdits() {
  const shop = new Folder();
  shop.imvar('init', '--example', 'shop');
  shop.imvar('run');
  shop.imvar('accept', '--all');
  shop.edit('blocks/collar.rhai', '"collar_point", 68', '"collar_point", 75');
  shop.edit('models/skirt.rhai', 'back.notch(zip_end);', '');
  shop.edit('models/bodice.rhai', 'drill_hole(frame.bust)', 'drill_hole(frame.bust.up(5))');
  shop.imvar('run', '--html', 'report');
  return shop;
}
