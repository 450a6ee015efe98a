// The main paths in Firefox, and with fingers on a phone.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { PHONE, assertSameView, drawn, heading, launch, launchFirefox, viewOf, visit } from './support.js';
import { Workshop, card, toast } from './workshop.js';

let shop, server;
before(async () => {
  shop = new Workshop().flag();
  server = await shop.review();
  const example = (name) => join(import.meta.dirname, '../../examples', name);
  const maps = ['before', 'after'].map((name) => example(`maps/${name}.geojson`));
  shop.imvar('compare', ...maps, '--set', 'reader.key=parcel_id', '--html', 'maps');
  const masks = ['visits', 'new-software'].map((side) => example(`scans/${side}/2025-01-10.nii.gz`));
  shop.imvar('compare', ...masks, '--profile', example('scans/software.toml'), '--html', 'scans');
});
after(() => (server.end(), shop.remove()));

for (const [device, start, options, press] of [
  ['Firefox', launchFirefox, {}, (target) => target.click()],
  ['a phone', launch, PHONE, (target) => target.tap()],
]) {
  describe(device, () => {
    let browser;
    before(async () => (browser = await start()));
    after(() => browser.close());
    const button = (place, name) => press(place.getByRole('button', { name }).first());
    async function assertFits(page, picture) {
      assert.ok((await picture.boundingBox()).width > 300);
      assert.equal(await page.locator('html').evaluate((root) => root.scrollWidth - root.clientWidth), 0);
    }

    test('a group is found, looked at, accepted and taken back', async (context) => {
      const page = await visit(context, browser, server.url, options);
      await page.getByRole('searchbox').fill('armel');
      await heading(page, /^3 cases$/);
      await press(card(page, /Panel/).getByRole('link'));
      await page.locator('.subject .on-tag', { hasText: '20 mm' }).first().waitFor();
      await assertFits(page, page.getByRole('img', { name: 'Both versions, aligned' }).first());
      await press(page.getByRole('link', { name: 'Overview' }));

      await card(page, /Panel/).getByRole('textbox').fill('Wider');
      await button(page, 'Accept 3');
      await page.getByText('3 cases accepted by tailor: Wider').waitFor();
      assert.equal(shop.states('skirt'), 'accepted accepted accepted');
      await button(page, 'Take back');
      await toast(page, 'Undid');
      assert.equal(shop.states('skirt'), 'review review review');
    });

    test('a feature is chosen in the table, and on the map', async (context) => {
      const page = await visit(
        context,
        browser,
        `${shop.url('maps/index.html')}#case=after.geojson&feature=110`,
        options,
      );
      const map = page.getByRole('img', { name: 'Map', exact: true });
      await assertFits(page, map);
      await button(page.locator('.features'), '106');
      await heading(page, '106');
      await page.goto(page.url().replace('feature=106', 'feature=110'));
      await heading(page, '110');
      await press(map);
      await heading(page, '106');
    });

    test('a scan is gone through, and a link opens the same view', async (context) => {
      const page = await visit(context, browser, `${shop.url('scans/index.html')}#case=2025-01-10.nii.gz`, options);
      const slice = page.getByRole('img', { name: 'Whole slice' });
      await assertFits(page, slice);
      await button(page, 'Down');
      await page.getByText('Slice 26 of 40').waitFor();
      await button(page, 'Zoom in');
      const view = await viewOf(slice);
      await page.reload();
      await page.getByText('Slice 26 of 40').waitFor();
      await drawn(page);
      assertSameView(await viewOf(slice), view);
      assert.equal(await slice.locator('image').count(), 1);
    });

    if (!options.hasTouch) return;
    test('a second tap, however late, decides nothing more', async (context) => {
      const page = await visit(context, browser, server.url, options);
      await button(page, '9 to review');
      const reject = card(page, /Panel/).locator('.reject');
      await reject.evaluate((it) => it.scrollIntoView({ block: 'center' }));
      const { x, y, width, height } = await reject.boundingBox();
      await page.touchscreen.tap(x + width / 2, y + height / 2);
      await toast(page, 'Rejected');
      assert.ok(Math.abs((await reject.boundingBox()).y - y) < 1, 'the button is still under the finger');
      await page.touchscreen.tap(x + width / 2, y + height / 2);
      await button(page, 'Take back');
      await toast(page, 'Undid the decision on 3 cases');
      await heading(page, '9 of 12 cases need review');
    });

    test('two fingers zoom a picture, and one scrolls the page', async (context) => {
      const page = await visit(context, browser, `${server.url}#case=skirt/anna`, options);
      const picture = page.getByRole('img', { name: 'Both versions, aligned' }).first();
      await picture.scrollIntoViewIfNeeded();
      await drawn(page);
      const [screen, frame, home] = [
        await page.context().newCDPSession(page),
        await picture.boundingBox(),
        await viewOf(picture),
      ];
      /** `fingers` gives their places around the picture's middle, as a gesture goes from 0 to 1. */
      async function gesture(fingers) {
        for (let step = 0; step <= 8; step++) {
          const touchPoints = fingers(step / 8).map(([x, y]) => ({
            x: frame.x + frame.width / 2 + x,
            y: frame.y + frame.height / 2 + y,
          }));
          await screen.send('Input.dispatchTouchEvent', { type: step ? 'touchMove' : 'touchStart', touchPoints });
          await drawn(page);
        }
        await screen.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
      }
      await gesture((done) => [-1, 1].map((side) => [0, side * 40 * (1 + 2 * done)]));
      const zoomed = await viewOf(picture);
      assert.ok(Math.abs(zoomed[0] / home[0] - 3) < 0.05, `${zoomed[0] / home[0]}`);

      await gesture((done) => [[0, -160 * done]]);
      assert.ok((await picture.boundingBox()).y < frame.y - 80);
      assertSameView(await viewOf(picture), zoomed);
    });
  });
}
