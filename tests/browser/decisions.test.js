// Nobody accepts what they did not see, and nobody undoes another's decision unawares.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { after, before, test } from 'node:test';
import { assertSameView, drawn, heading, launch, scratch, viewOf, visit } from './support.js';
import { Workshop, card, toast } from './workshop.js';

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

const ALL = (state) => `${state} ${state} ${state}`;
const isRefusal = (trouble) => trouble.includes('409');
const button = (place, name) => place.getByRole('button', { name, exact: true });

async function review(context, shop, { by, hash = '', ...options } = {}) {
  const { url, end } = await shop.review(by);
  context.after(end);
  return visit(context, browser, url + hash, options);
}

const flagged = (context) => scratch(context, new Workshop().flag());

test('a newer run is announced, and is neither shown nor accepted until it is asked for', async (context) => {
  const shop = flagged(context);
  const page = await review(context, shop, { isExpected: isRefusal });
  const panels = card(page, /Panel/);
  await panels.locator('.on-tag', { hasText: '20 mm' }).first().waitFor();
  shop.change('skirt', 'more=60');
  shop.imvar('run');

  await button(card(page, /Front/), 'Accept 6').click();
  await page.getByRole('alert').getByText('A newer run').waitFor();
  await panels.getByText('A newer run has another result').waitFor();
  await button(panels, 'Accept 3').click();
  await toast(page, /Nothing was stored. The result of skirt\/.* has changed/);
  await panels.locator('.on-tag', { hasText: '20 mm' }).first().waitFor();
  assert.deepEqual([shop.states('shirt'), shop.states('skirt')], [ALL('accepted'), ALL('review')]);

  await button(page, 'Load it').click();
  await panels.getByText('New since the run that you saw before').waitFor();
  await panels.locator('.on-tag', { hasText: '60 mm' }).first().waitFor();
  await button(panels, 'Accept 3').click();
  await toast(page, 'Accepted 3 cases');
  assert.equal(await page.getByRole('alert').innerText(), '');
});

test("z does not erase another's decision, even once the page has learnt of it", async (context) => {
  const [shop, hash] = [flagged(context), '#case=skirt/anna'];
  const [first, second] = [
    await review(context, shop, { hash, isExpected: isRefusal }),
    await review(context, shop, { hash, by: 'cutter' }),
  ];
  await first.keyboard.press('a');
  await toast(first, 'Accepted');
  await second.reload();
  await button(second, 'Undo').click();
  await button(second, 'Reject').click();
  await toast(second, 'Rejected');

  await first.keyboard.press('o');
  await first.getByRole('link', { name: 'skirt/ben' }).click();
  await heading(first, /skirt\/ben/);
  await first.keyboard.press('a');
  await toast(first, 'Accepted skirt/ben');
  await first.keyboard.press('z');
  await first.keyboard.press('z');
  await toast(first, 'Nothing was stored. cutter has decided on skirt/anna');
  assert.equal(shop.states('skirt'), 'rejected review review');
});

test("a group's Undo leaves the single decisions within it", async (context) => {
  const shop = flagged(context);
  const page = await review(context, shop, { hash: '#case=skirt/ben' });
  await page.keyboard.press('r');
  await toast(page, 'Rejected');
  await page.keyboard.press('o');
  for (const [action, state] of [
    ['Accept', 'accepted'],
    ['Reject', 'rejected'],
  ]) {
    await button(card(page, /Panel/), `${action} 2`).click();
    await button(page, `Undo 2 ${state}`).click();
    await toast(page, 'Undid');
    assert.equal(shop.states('skirt'), 'review rejected review');
  }
});

test('a double click is one decision, and each decision of a visit can be taken back', async (context) => {
  const shop = flagged(context);
  const page = await review(context, shop);
  /** Its second half comes once the page has answered the first. */
  async function doubleClick(target, answer) {
    await target.click();
    await toast(page, answer);
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
  }
  await page.getByRole('button', { name: '9 to review' }).click();
  const [upper, lower] = [page.locator('.group').first(), page.locator('.group').last()];
  const title = await upper.getByRole('heading').innerText();
  await doubleClick(upper.locator('.accept'), 'Accepted');
  assert.equal(await upper.getByRole('heading').innerText(), title);
  await doubleClick(lower.locator('.reject'), 'Rejected');
  assert.deepEqual([shop.states('shirt'), shop.states('skirt')].sort(), [ALL('accepted'), ALL('rejected')]);

  await doubleClick(button(page, 'Take back'), 'Undid');
  await drawn(page);
  assert.deepEqual([shop.states('shirt'), shop.states('skirt')].sort(), [ALL('accepted'), ALL('review')]);
  await page.keyboard.press('z');
  await heading(page, '9 of 12 cases need review');
  assert.deepEqual([shop.states('shirt'), shop.states('skirt')], [ALL('review'), ALL('review')]);
});

test('the headline counts what is decided, also in a report that is written later', async (context) => {
  const shop = flagged(context);
  const page = await review(context, shop);
  await button(card(page, /Front/), 'Accept 6').click();
  await heading(page, '3 of 12 cases need review. 6 accepted.');
  await button(card(page, /Panel/), 'Reject 3').click();
  const headline = 'Every change is decided: 6 accepted, 3 rejected.';
  await heading(page, headline);
  assert.equal(await page.title(), `imvar: ${headline}`);

  shop.imvar('run', '--resume', '--html', 'report');
  const report = await visit(context, browser, shop.url('report/index.html'));
  assert.equal(await report.locator('h1').innerText(), headline);
  assert.equal(await report.getByRole('button', { name: /Undo|Accept \d/ }).count(), 0);
});

test('a run that is still going does not look finished', async (context) => {
  const shop = new Workshop();
  shop.change('skirt', 'until [ -e go ]; do sleep 0.05; done');
  const run = shop.start('run', '--jobs', '4');
  context.after(() => (run.kill(), shop.remove()));
  let tries = 0;
  while (shop.json('status').cases.filter((it) => it.state === 'pass').length < 9) assert.ok(++tries < 500);
  const page = await review(context, shop);
  assert.equal(await page.locator('h1').innerText(), 'Unfinished run: 3 cases to go. So far: All 9 cases pass.');

  shop.write('go', '');
  await once(run, 'exit');
  await page.evaluate(() => globalThis.dispatchEvent(new Event('focus')));
  await button(page, 'Load it').click();
  await heading(page, /^All 12 cases pass/);
});

test('under a search, a decision takes the cases that are shown, and says so', async (context) => {
  const shop = flagged(context);
  const page = await review(context, shop);
  await page.getByRole('searchbox').fill('shirt/');
  await page.getByText('The filter shows 3 of its 6 cases.').waitFor();
  assert.match(await card(page, /Front/).getByRole('link').getAttribute('href'), /case=shirt/);
  await button(page, 'Accept 3 shown').click();
  await toast(page, 'Accepted 3 cases');
  assert.deepEqual([shop.states('shirt'), shop.states('blouse')], [ALL('accepted'), ALL('review')]);
});

test('a redraw keeps the comment, the caret, the zoom and what is unfolded', async (context) => {
  const shop = flagged(context);
  const page = await review(context, shop);
  const comment = card(page, /Panel/).getByRole('textbox');
  await comment.fill('Too wide');
  await button(card(page, /Front/), 'Accept 6').click();
  await toast(page, 'Accepted');
  assert.equal(await comment.inputValue(), 'Too wide');

  await comment.press('Home');
  await comment.evaluate((field) => (field.dataset.old = ''));
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.locator('[data-old]').waitFor({ state: 'detached' });
  await page.keyboard.type('Far ');
  assert.equal(await comment.inputValue(), 'Far Too wide');

  await card(page, /Panel/).getByRole('link').click();
  await page.getByText('What follows from this').first().click();
  const picture = page.getByRole('img', { name: 'Both versions, aligned' }).first();
  await picture.press('+');
  const view = await viewOf(picture);
  await page.keyboard.press('r');
  await toast(page, 'Rejected');
  await drawn(page);
  assertSameView(await viewOf(picture), view);
  assert.equal(await picture.and(page.locator(':focus')).count(), 1);
  assert.equal(await page.locator('details[open]').count(), 1);
});

test('what has no picture cannot be accepted', async (context) => {
  const shop = flagged(context);
  const before = (page) => page.route('**/cases/*', (route) => route.abort());
  const page = await review(context, shop, { before, isExpected: (trouble) => trouble.includes('ERR_FAILED') });
  const panels = card(page, /Panel/);
  await panels.getByText('There is no picture, so it cannot be accepted here').waitFor();
  await panels.locator('.accept').click({ force: true });
  await panels.getByRole('link').click();
  await heading(page, /skirt\//);
  await page.keyboard.press('a');
  await page.keyboard.press('z');
  await toast(page, 'There is no decision of this visit');
  assert.equal(shop.states('skirt'), ALL('review'));

  await page.unrouteAll();
  await button(page, 'Try again').click();
  await button(page, 'Accept').click();
  await toast(page, 'Accepted');
});

test('a click on the notice that lies over Accept only closes the notice', async (context) => {
  const shop = flagged(context);
  const page = await review(context, shop, { viewport: { width: 600, height: 500 } });
  await button(card(page, /Front/), 'Accept 6').click();
  await toast(page, 'Accepted');
  const [accept, notice] = [button(card(page, /Panel/), 'Accept 3'), page.locator('#toast p')];
  await accept.and(page.locator('[aria-disabled=false]')).waitFor();
  const over = await notice.boundingBox();
  await page.evaluate((by) => globalThis.scrollBy(0, by), (await accept.boundingBox()).y - over.y - 4);
  const under = await accept.boundingBox();
  const [x, y] = [Math.max(over.x, under.x) + 5, under.y + 10];
  assert.ok(x < Math.min(over.x + over.width, under.x + under.width) && y > over.y && y < over.y + over.height);

  await page.mouse.click(x, y);
  assert.equal(await notice.count(), 0);
  await page.keyboard.press('z');
  await toast(page, 'Undid the decision on 6 cases');
  assert.equal(shop.states('skirt'), ALL('review'));
});

test('Enter that is held on a button decides once', async (context) => {
  const shop = flagged(context);
  const page = await review(context, shop);
  for (const [group, label] of [
    [/Front/, 'Accept 6'],
    [/Panel/, 'Reject 3'],
  ]) {
    await button(card(page, group), label).click();
    await card(page, group).locator('.undo').waitFor();
  }
  await button(page, 'Take back').focus();
  await page.keyboard.down('Enter');
  await toast(page, 'Undid the decision on 3 cases');
  for (let repeat = 0; repeat < 3; repeat++) await page.keyboard.down('Enter');
  await page.keyboard.up('Enter');
  // Decisions are sent in turn, so this one comes after any that the held key made.
  await button(card(page, /Panel/), 'Accept 3').click();
  await toast(page, 'Accepted 3 cases');
  assert.equal(shop.states('shirt'), ALL('accepted'));
});

test('a run that failed as a whole shows its error, until one ends well', async (context) => {
  const shop = scratch(context, new Workshop());
  assert.equal(shop.imvar('run', '--set', 'plugins.seam-rules.rules=["godet.hem = yoke.hem"]').status, 2);
  const page = await review(context, shop);
  await heading(page, '1 of 13 cases could not be judged');
  await page.getByRole('region', { name: 'Could not be judged' }).getByText('godet.hem').waitFor();
  assert.equal(shop.imvar('status').status, 2);

  shop.imvar('run');
  await page.reload();
  await heading(page, 'All 12 cases pass');
});

test('after a filtered run, the page says what still waits', async (context) => {
  const shop = flagged(context);
  shop.imvar('run', '--model', 'skirt');
  const page = await review(context, shop);
  await button(page, 'Accept 3').click();
  await toast(page, 'Accepted');
  assert.equal(await page.locator('h1').innerText(), '3 accepted. 6 cases of an earlier run still wait.');
  await page.getByText('This run left out 9 other cases.').waitFor();
  await page.getByText('Those that wait').click();
  await page.locator('header li', { hasText: 'blouse/zoë' }).waitFor();
});

test('what is decided while another run goes on is not all there is', async (context) => {
  const shop = new Workshop();
  shop.change('skirt', 'more=20');
  shop.imvar('run');
  const page = await review(context, shop);
  shop.change('apron', 'until [ -e go ]; do sleep 0.05; done');
  const run = shop.start('run', '--jobs', '4');
  context.after(() => (run.kill(), shop.remove()));
  const reached = () => shop.json('status').cases.filter((one) => one.in_last_run).length;
  for (let tries = 0; reached() !== 9; tries++) assert.ok(tries < 500);

  await button(page, 'Accept 3').click();
  await heading(page, /^3 accepted. A newer run has 3 cases to go.$/);
  await button(page, 'Load it').click();
  await heading(page, /^Unfinished run: 3 cases to go. So far: 3 accepted.$/);
  shop.write('go', '');
  await once(run, 'exit');
});

test('a candidate that the generator no longer draws is marked as stale, and is not accepted', async (context) => {
  const shop = flagged(context);
  shop.change('skirt', 'more=60');
  const page = await review(context, shop, { isExpected: isRefusal });
  const panels = card(page, /Panel/);
  await panels.getByText('Stale, since `skirt.sh` has changed').waitFor();
  await panels.locator('.on-tag', { hasText: '20 mm' }).first().waitFor();
  await button(panels, 'Accept 3').click();
  await toast(page, /Nothing was stored. This is stale/);
  await button(card(page, /Front/), 'Accept 6').click();
  await toast(page, 'Accepted 6 cases');
  assert.deepEqual([shop.states('shirt'), shop.states('skirt')], [ALL('accepted'), ALL('review')]);
});
