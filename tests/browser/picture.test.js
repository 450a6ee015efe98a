// Two versions of a picture, and their patches.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { Folder, assertSameView, drawn, launch, viewOf, visit } from './support.js';

let browser, folder;
before(async () => {
  browser = await launch();
  folder = new Folder();
  const examples = ['accepted', 'rendered'].map((name) => join(import.meta.dirname, '../../examples/pictures', name));
  folder.imvar('compare', ...examples, '--html', 'report');
});
after(() => (folder.remove(), browser.close()));

const pageOf = (context, name) => visit(context, browser, `${folder.url('report/index.html')}#case=${name}`);

test('both versions zoom to a patch together', async (context) => {
  const page = await pageOf(context, 'harbour.png');
  const views = async () => {
    await drawn(page);
    return Promise.all(['Baseline', 'Candidate'].map((name) => viewOf(page.getByRole('img', { name }))));
  };
  const [whole] = await views();
  await page.getByRole('button', { name: /^patch 1/ }).click();
  await page.locator('[aria-pressed="true"]', { hasText: 'patch 1' }).waitFor();
  const [old, fresh] = await views();
  assertSameView(old, fresh);
  assert.ok(old[0] > 2 * whole[0], `the scale went from ${whole[0]} to ${old[0]}`);
  assert.equal((await page.locator('.patches .edge').first().getAttribute('d')).match(/M/g).length >= 2, true);
  await page.keyboard.press('4');
  await page.locator('.patches').first().waitFor({ state: 'hidden' });
});

test('a swipe divides the view, and a blink shows each version in turn', async (context) => {
  const page = await pageOf(context, 'harbour.png');
  await page.keyboard.press('2');
  await page.getByRole('slider').fill('25');
  const widths = await page.locator('clipPath rect').evaluateAll((all) => all.map((it) => it.width.baseVal.value));
  assert.ok(Math.abs(widths[1] / widths[0] - 3) < 1e-3, String(widths));

  await page.keyboard.press('3');
  for (const hidden of ['.old-picture', '.new-picture']) await page.locator(hidden).waitFor({ state: 'hidden' });
});

test('a restyle has a table of colours', async (context) => {
  const page = await pageOf(context, 'coast.png');
  assert.deepEqual(await page.locator('.colours td').allTextContents(), ['#a8d4e6', '#27496d', '#c5e3b0', '#5d8f56']);
});
