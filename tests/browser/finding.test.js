// Links, search, errors and legends.

import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { assertSameView, drawn, heading, launch, scratch, viewOf, visit } from './support.js';
import { Workshop } from './workshop.js';

let browser, shop;
before(async () => ([browser, shop] = [await launch(), new Workshop().flag()]));
after(async () => (await browser.close(), shop.remove()));

const report = (context, hash = '') => visit(context, browser, shop.url('report/index.html') + hash);
const listed = (page) =>
  page
    .getByRole('region', { name: /^\d+ cases?$/ })
    .locator('th')
    .allInnerTexts();

test('a link opens the same piece in the same view at the same zoom', async (context) => {
  const page = await report(context, '#case=skirt/anna');
  await page.keyboard.press('2');
  const cuff = (on) => on.locator('.subject', { hasText: 'Ärmelbündchen' }).getByRole('img', { name: 'Candidate' });
  for (const key of ['+', '+', 'ArrowLeft']) await cuff(page).press(key);

  const other = await visit(context, browser, page.url());
  await drawn(other);
  assertSameView(await viewOf(cuff(other)), await viewOf(cuff(page)));
  const { y, height } = await cuff(other).boundingBox();
  assert.ok(y >= 0 && y + height <= other.viewportSize().height, 'the piece is in view');
});

test('a link says why it has nothing to show', async (context) => {
  const page = await report(context, '#case=apron/ben');
  await page.getByText('apron/ben passed in this run').waitFor();
  for (const [hash, words] of [
    ['#case=cape/ben', 'This run has no case cape/ben'],
    ['#case=shirt/ben&piece=Panel&zoom.Front=1_x&mode=%00', 'The link is to Panel, which has no change'],
  ]) {
    await page.goto(shop.url('report/index.html') + hash);
    await page.getByText(words).waitFor();
  }
});

test('a search finds any piece, finding or group, with or without accents', async (context) => {
  const { url, end } = await shop.review();
  context.after(end);
  const skirts = ['skirt/anna', 'skirt/ben', 'skirt/zoë'];
  const { id } = shop.json('run', '--resume').groups.find(({ cases }) => cases.includes(skirts[0]));
  for (const page of [await report(context), await visit(context, browser, url)]) {
    for (const [search, found] of [
      ['ARMELBUNDCHEN', skirts],
      ['skïrt/zoe', skirts.slice(2)],
      ['longer ärmel', skirts],
      [id, skirts],
    ]) {
      await page.getByRole('searchbox').fill('godet');
      await page.getByText('No case matches “godet”.').waitFor();
      await page.getByRole('searchbox').fill(search);
      await heading(page, new RegExp(`^${found.length} case`));
      assert.deepEqual((await listed(page)).sort(), found, search);
    }
  }
});

test('errors in the same words are one row', async (context) => {
  const broken = scratch(context, new Workshop());
  broken.change('shirt', 'echo no such dart >&2; exit 1');
  broken.change('blouse', 'echo no such dart >&2; exit 1');
  broken.change('skirt', 'echo no such hem >&2; exit 1');
  const printed = broken.imvar('run', '--html', 'report').stderr.match(/and \d other cases/g);
  const page = await visit(context, browser, broken.url('report/index.html'));
  const errors = page.getByRole('region', { name: 'Could not be judged' });
  assert.deepEqual([printed.length, await errors.locator('summary').allInnerTexts()], [2, printed]);
  assert.equal((await listed(page)).length, 2 + 3);
  await errors.getByText('and 5 other cases').click();
  await errors.getByRole('link', { name: 'shirt/zoë' }).click();
  await page.locator('pre', { hasText: 'no such dart' }).waitFor();
});

test('a legend has what is drawn, as it is drawn', async (context) => {
  const page = await report(context, '#case=shirt/anna');
  const look = (path) =>
    path.first().evaluate((it) => ['stroke', 'strokeDasharray'].map((key) => globalThis.getComputedStyle(it)[key]));
  for (const [key, picture, words] of [
    ['2', 'Baseline', ['baseline', 'candidate']],
    ['1', 'Both versions, aligned', ['baseline', 'candidate', 'difference']],
    ['3', 'Baseline', ['baseline', 'candidate', 'has findings']],
  ]) {
    await page.keyboard.press(key);
    const line = await look(page.getByRole('img', { name: picture }).locator('.baseline .outline'));
    assert.deepEqual(await page.locator('.legend span').allInnerTexts(), words);
    assert.deepEqual(await look(page.locator('.legend span', { hasText: 'baseline' }).locator('path')), line);
  }
});

test("a hunt's pictures are of faults, and wait for no baseline", async (context) => {
  const faulty = scratch(context, new Workshop());
  faulty.change('skirt', '[ $width -lt 400 ] || width=2');
  faulty.imvar('hunt', 'skirt.sh', '--budget', '40', '--html', 'pictures');
  const page = await visit(context, browser, faulty.url('pictures/index.html'));
  await heading(page, 'What the hunt found');
  const overview = await page.locator('main').innerText();
  await page
    .getByRole('heading', { name: /narrows to 2 mm/ })
    .getByRole('link')
    .click();
  await page.locator('.subject .ring').first().waitFor();
  assert.doesNotMatch(overview + (await page.locator('main').innerText()), /baseline|candidate only|added|\bnew\b/i);
});

test('a short name finds the cases of that name, and not every word that holds it', async (context) => {
  const folder = scratch(context, new Workshop());
  folder.write('more.csv', 'name,width\nLi,350\nLi Wei,360\nLina,370\n');
  folder.imvar('add', 'skirt.sh', '--inputs', 'more.csv');
  folder.imvar('run');
  folder.imvar('accept', '--all');
  const page = await visit(context, browser, folder.flag().url('report/index.html'));
  for (const [search, found] of [
    ['li', ['skirt/Li', 'skirt/Li Wei']],
    ['li wei', ['skirt/Li Wei']],
    ['li panel', ['skirt/Li', 'skirt/Li Wei']],
    ['skirt/li', ['skirt/Li']],
  ]) {
    await page.getByRole('searchbox').fill(search);
    await heading(page, new RegExp(`^${found.length} case`));
    assert.deepEqual((await listed(page)).sort(), found, search);
  }
});
