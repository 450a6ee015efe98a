// The report as it opens from disk, and the same pages from `imvar review`.

import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { Folder, heading, launch, open, shopWithThreeEdits } from './support.js';

let browser, shop;
before(async () => ([browser, shop] = [await launch(), shopWithThreeEdits()]));
after(async () => (await browser.close(), shop.remove()));

const fromDisk = (hash = '') => open(browser, shop.url('report/index.html') + hash);
const card = (page, words) => page.locator('.group', { hasText: words });

test('three edits are three groups, each with its picture, and nothing is asked of a network', async () => {
  const page = await fromDisk();
  await heading(page, '33 of 44 cases need review, in 3 groups.');
  for (const words of [/notch.* is gone/, /Collar/, /drill hole moved 5 mm/]) {
    await card(page, words).locator('.notes .ring').first().waitFor();
  }
  assert.equal(await page.locator('.histogram .limit').count(), 1);
  assert.equal(await page.getByRole('button', { name: 'Accept' }).count(), 0);
  assert.deepEqual(page.trouble, []);
});

test('the files that were passed over are listed, as text', async (context) => {
  const folder = new Folder();
  context.after(() => folder.remove());
  folder.write('a.svg', '<svg xmlns="http://www.w3.org/2000/svg"><path d="M0 0h900v900H0z" stroke="black"/></svg>');
  folder.write('<b>.eps', '%!PS');
  folder.imvar('compare', '.', '.', '--skip', 'report', '--html', 'report');
  const page = await open(browser, folder.url('report/index.html'));
  const cells = await page.locator('#passed-over :is(th, td)').allTextContents();
  assert.deepEqual(cells, ['<b>.eps', 'PostScript is not read, but the bytes are the same']);
  assert.deepEqual(page.trouble, []);
});

test('search and filters narrow the groups and the cases', async () => {
  const page = await fromDisk();
  await page.keyboard.press('/');
  await page.keyboard.type('anna drill');
  await heading(page, /^1 case$/);
  assert.equal(await page.locator('.group').count(), 1);
  await page.getByRole('searchbox').fill('');
  await page.getByRole('button', { name: '11 passed' }).click();
  await heading(page, /^11 cases$/);
  assert.equal(await page.locator('.group').count(), 0);
});

test('a case is dimensioned, and pans, zooms and changes its view by keyboard', async () => {
  const page = await fromDisk('#case=shirt/Anna');
  const picture = page.getByRole('img', { name: 'Both versions, aligned' }).first();
  await picture
    .locator('.on-tag', { hasText: /^[\d.]+ mm$/ })
    .first()
    .waitFor();
  await picture
    .locator('.along', { hasText: /^\+[\d.]+ mm$/ })
    .first()
    .waitFor();

  await page.locator('summary', { hasText: 'What follows from this' }).first().click();
  await page.locator('details li', { hasText: 'mm longer' }).first().waitFor();

  const view = () => picture.locator('.world').evaluate((world) => ['a', 'e'].map((key) => world.getCTM()[key]));
  const home = await view();
  await picture.press('+');
  const zoomed = await view();
  assert.ok(Math.abs(zoomed[0] / home[0] - 1.5) < 1e-3);
  await picture.press('ArrowLeft');
  assert.ok((await view())[1] > zoomed[1]);
  await picture.press('0');
  assert.deepEqual(await view(), home);

  await page.keyboard.press('2');
  await page.getByRole('img', { name: 'Candidate' }).first().waitFor();
  await page.keyboard.press('3');
  await page.locator('.sheets .name', { hasText: 'Sleeve' }).first().waitFor();
  await page.keyboard.press('o');
  await heading(page, /in 3 groups/);
  assert.deepEqual(page.trouble, []);
});

test('a group is accepted, taken back and accepted again, and the next run agrees', async (context) => {
  const { url, end } = await shop.review();
  context.after(end);
  const page = await open(browser, url);
  const states = (model) => [...new Set(shop.json('status', 'A*', '--model', model).cases.map((it) => it.state))];
  const collar = card(page, /Collar/);
  const accept = async () => {
    await collar.getByRole('textbox').fill('Longer points');
    await collar.getByRole('button', { name: 'Accept 11' }).click();
    await collar.getByText('11 cases accepted by tailor: Longer points').waitFor();
  };

  await accept();
  assert.deepEqual(states('shirt'), ['accepted']);
  await page.keyboard.press('z');
  await collar.getByText('11 to review').waitFor();
  assert.deepEqual(states('shirt'), ['review']);
  await accept();

  await page.goto(`${url}#case=skirt/Anna`);
  await heading(page, /skirt\/Anna/);
  await page.keyboard.press('r');
  await heading(page, /rejected/);
  assert.deepEqual(page.trouble, []);

  const flagged = shop.json('run', 'A*').cases.filter((it) => it.verdict !== 'pass');
  assert.deepEqual([...new Set(flagged.map((it) => it.name.split('/')[0]))], ['bodice', 'skirt']);
  assert.deepEqual(states('skirt').sort(), ['rejected', 'review']);
});

test('names and labels stay text, and added and missing pieces are shown', async (context) => {
  const folder = new Folder();
  context.after(() => folder.remove());
  const markup = '<img src=x onerror=alert(1)>';
  const piece = (label, x, outline) =>
    `<g><path d="M${x} 10${outline}z"/><text x="${x + 20}" y="60" font-size="20">${label.replace('<', '&lt;')}</text></g>`;
  const sheet = (...pieces) =>
    `<svg xmlns="http://www.w3.org/2000/svg" width="2000mm" height="600mm" viewBox="0 0 2000 600" fill="none" stroke="black">
     <script>alert(1)</script>${pieces.join('')}</svg>`;
  folder.write('a.svg', sheet(piece(markup, 10, 'h300v500h-300'), piece('cuff', 900, 'h260v70h-260')));
  folder.write(`${markup}.svg`, sheet(piece(markup, 10, 'h320v500h-320'), piece('godet', 1200, 'h500l-250 550')));
  folder.imvar('compare', 'a.svg', `${markup}.svg`, '--html', 'report');

  const page = await open(browser, folder.url('report/index.html'));
  await page.getByRole('link', { name: `${markup}.svg` }).click();
  await page.getByRole('heading', { name: markup, exact: true }).waitFor();
  await page.locator('.subject', { hasText: 'cuff' }).locator('.viewer .gone').waitFor();
  await page.locator('.subject', { hasText: 'godet' }).locator('.viewer .added').waitFor();
  assert.equal(await page.locator('img').count(), 0);
  assert.deepEqual(page.trouble, []);
});
