// The page of a scan.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { Folder, launch, open } from './support.js';

test('a scan opens at the slice that differs most, with the right side on the left', async (context) => {
  const [browser, folder] = [await launch(), new Folder()];
  context.after(async () => (await browser.close(), folder.remove()));
  const example = (name) => join(import.meta.dirname, '../../examples/scans', name);
  const masks = ['visits', 'new-software'].map((side) => example(`${side}/2025-01-10.nii.gz`));
  folder.imvar('compare', ...masks, '--profile', example('software.toml'), '--html', 'report');
  const page = await open(browser, `${folder.url('report/index.html')}#case=2025-01-10.nii.gz`);

  await page.getByText(/Slice 25 of 40: .* the most of any/).waitFor();
  const slice = page.getByRole('img', { name: 'Whole slice' });
  const x = async (part) => (await part.boundingBox()).x;
  const [right, liver, left] = [slice.getByText('right'), slice.locator('.ring').first(), slice.getByText('left')];
  assert.ok((await x(liver)) - (await x(right)) < (await x(left)) - (await x(liver)));
  assert.ok((await x(right)) < (await x(left)));
  assert.equal(await slice.locator('image').count(), 1);
  await page.keyboard.press(',');
  await page.getByText('Slice 24 of 40').waitFor();
  assert.deepEqual(page.trouble, []);
});
