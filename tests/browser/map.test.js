// The page of a map.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { Folder, launch, open } from './support.js';

test('the table filters the map, and a feature is chosen in either', async (context) => {
  const [browser, folder] = [await launch(), new Folder()];
  context.after(async () => (await browser.close(), folder.remove()));
  const maps = ['before', 'after'].map((name) => join(import.meta.dirname, `../../examples/maps/${name}.geojson`));
  folder.imvar('compare', ...maps, '--set', 'reader.key=parcel_id', '--html', 'report');
  const page = await open(browser, `${folder.url('report/index.html')}#case=after.geojson`);
  const painted = () => page.locator('.map canvas').evaluate((canvas) => canvas.toDataURL());

  await page.locator('.map .tag').waitFor();
  const all = await painted();
  await page.getByRole('button', { name: '1 moved' }).click();
  assert.deepEqual(await page.locator('.features th').allTextContents(), ['106']);
  assert.notEqual(await painted(), all);

  await page.locator('.map svg').click();
  await page.getByRole('img', { name: 'Both' }).locator('.on-tag', { hasText: '5 m' }).waitFor();
  await page.getByRole('button', { name: '1 moved' }).click();
  await page.keyboard.press('/');
  await page.keyboard.type('school');
  await page.getByRole('button', { name: '110' }).press('Enter');
  await page.locator('.feature', { hasText: '→ "school"' }).waitFor();
  assert.deepEqual(page.trouble, []);
});
