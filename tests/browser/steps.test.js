// A group's cause, and the drawing of both versions step by step.

import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { Folder, launch, open } from './support.js';

let browser, shop;
before(async () => {
  [browser, shop] = [await launch(), new Folder()];
  shop.imvar('init', '--example', 'shop');
  shop.imvar('run', 'Anna');
  shop.imvar('accept', '--all');
  shop.edit('blocks/collar.rhai', '"collar_point", 68', '"collar_point", 75');
  shop.edit('models/bodice.rhai', 'draw(front_facing);', '');
  shop.imvar('run', 'Anna', '--html', 'report');
});
after(async () => (await browser.close(), shop.remove()));

const says = (page, words) => page.locator('#step', { hasText: words }).waitFor();
const objects = (page, side) => page.locator('.steps').getByRole('img', { name: side }).locator('.world > g').count();

async function steps(name) {
  const page = await open(browser, `${shop.url('report/index.html')}#case=${name}`);
  await page.getByRole('button', { name: 'Step by step' }).click();
  return page;
}

test('a group shows its cause, on disk and in a review', async (context) => {
  const server = await shop.review();
  context.after(server.end);
  for (const url of [shop.url('report/index.html'), server.url]) {
    const page = await open(browser, url);
    const cause = await page.locator('.group', { hasText: 'Collar' }).locator('.cause').innerText();
    assert.match(
      cause,
      /^Cause: blocks\/collar.rhai:\d+: collar_point 68 → 75, then Collar \(traced in shirt\/Anna\)$/,
    );
  }
});

test('the steps follow the drawing, and open at the first object that differs', async () => {
  const page = await steps('shirt/Anna');
  await says(page, 'Object 7 of 11: Collar is the first that differs');
  await page.locator('.subject').getByRole('heading', { name: 'Collar' }).waitFor();

  await page.keyboard.press(',');
  await says(page, 'Object 6 of 11: Collar stand is the same');
  assert.deepEqual([await objects(page, 'Baseline'), await objects(page, 'Candidate')], [6, 6]);
  assert.equal(await page.locator('.subject').count(), 0);
  await page.getByRole('slider').fill('0');
  await says(page, 'Object 1 of 11: Yoke is the same');
  assert.deepEqual(page.trouble, []);
});

test('an object that is gone is a step where it was drawn', async () => {
  const page = await steps('bodice/Anna');
  await says(page, 'Object 4 of 6: Front facing is the first that differs');
  assert.deepEqual([await objects(page, 'Baseline'), await objects(page, 'Candidate')], [4, 3]);
});
