// The page of an order, which has no baseline.

import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { drawn, launch, scratch, visit } from './support.js';

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

test('an order lies over the expected piece, and its number among the accepted ones', async (context) => {
  const shop = scratch(context);
  shop.imvar('init', '--example', 'shop');
  shop.imvar('run', '--model', 'skirt');
  shop.imvar('accept', '--all');
  shop.edit('models/skirt.rhai', 'hip_depth + 30', 'hip_depth + 44');
  shop.imvar('vet', 'skirt', '--inputs', 'orders.csv', '--html', 'report');
  const page = await visit(context, browser, `${shop.url('report/index.html')}#case=skirt/Zelda`);
  await drawn(page);

  const piece = page.locator('.subject').first();
  assert.deepEqual(await piece.locator('.legend span').allTextContents(), ['expected', 'order', 'difference']);
  await piece.locator('.notes .ring').first().waitFor();
  const plot = page.locator('.plot').first();
  assert.equal(await plot.locator('.case').count(), 150);
  const [order, allowed] = await Promise.all(['.order', '.allowed'].map((part) => plot.locator(part).boundingBox()));
  const middle = order.y + order.height / 2;
  assert.ok(middle < allowed.y || middle > allowed.y + allowed.height);
  assert.equal(await page.locator('#accept code').textContent(), "--accept 'skirt/Zelda'");
});
