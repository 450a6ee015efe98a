// The pictures of a pattern's pieces.

import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { drawn, launch, scratch, visit } from './support.js';

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

const sheet = (content) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="2000mm" height="900mm" viewBox="0 0 2000 900" fill="none"
   stroke="black">${content}</svg>`;
const text = (x, y, words) => `<text x="${x}" y="${y}" font-size="14" fill="black" stroke="none">${words}</text>`;

/** The page of two sheets, each as its content. */
async function compared(context, old, fresh, options) {
  const folder = scratch(context);
  folder.write('old.svg', sheet(old));
  folder.write('new.svg', sheet(fresh));
  folder.imvar('compare', 'old.svg', 'new.svg', '--html', 'report');
  const page = await visit(context, browser, `${folder.url('report/index.html')}#case=new.svg`, options);
  await drawn(page);
  return page;
}

test('labels near each other are apart, and whole', async (context) => {
  // Stairs in a corner, whose treads and risers all change their lengths.
  const stairs = (more) =>
    Array.from({ length: 4 }, (_, n) => `h${20 + more * (3 + n)}v${20 + more * (2 + n)}`).join('');
  const piece = (more) => `<path d="M10 10h400${stairs(more)}V810H10z"/>${text(200, 400, 'Front')}`;
  for (const width of [1280, 400]) {
    const page = await compared(context, piece(0), piece(1), { viewport: { width, height: 800 } });
    const picture = page.getByRole('img', { name: 'Both versions, aligned' });
    const frame = await picture.boundingBox();
    const labels = await picture
      .locator('.notes text')
      .evaluateAll((all) => all.map((one) => one.getBoundingClientRect().toJSON()));
    assert.ok(labels.length >= 4, `${labels.length} labels`);
    labels.forEach(({ left, right, top, bottom }, place) => {
      assert.ok(left >= frame.x && right <= frame.x + frame.width);
      for (const other of labels.slice(0, place)) {
        assert.ok(Math.max(other.left - right, left - other.right, other.top - bottom, top - other.bottom) > 4);
      }
    });
  }
});

test('each changed line of text can be read', async (context) => {
  const piece = (...lines) =>
    `<path d="M10 10h500v800h-500z"/>${lines.map((line, n) => text(200, 300 + 40 * n, line)).join('')}`;
  const page = await compared(
    context,
    piece('Front', 'Hem 30 mm', 'Ease 4 cm'),
    piece('Front', 'Hem 10 mm', 'Ease 6 cm'),
  );
  const words = await page.locator('.subject .words').innerText();
  assert.ok(words.includes('Hem 10 mm') && words.includes('Ease 6 cm'), words);
});

/** Which way an outline leans. A mirror turns that, and half a turn does not. */
const handedness = (outline) =>
  outline.evaluate((path) => {
    const points = Array.from({ length: 400 }, (_, n) => path.getPointAtLength((path.getTotalLength() * n) / 400));
    const [x, y] = ['x', 'y'].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
    return Math.sign(points.reduce((sum, point) => sum + (point.x - x) * (point.y - y), 0));
  });

test('a mirrored piece is drawn mirrored, also if it changed besides', async (context) => {
  const piece = (height, transform) =>
    `<path transform="${transform}" d="M10 10h150v400h350v${height}h-500z"/><path d="M1200 10h300v90h-300z"/>`;
  for (const height of [200, 215]) {
    const page = await compared(context, piece(200, ''), piece(height, 'matrix(-1 0 0 1 520 0)'));
    await page.locator('.subject li', { hasText: 'mirrored' }).waitFor();
    for (const key of ['1', '2']) {
      await page.keyboard.press(key);
      await page.locator(`#mode-${key - 1}[aria-pressed=true]`).waitFor();
      const [before, after] = ['baseline', 'candidate'].map((side) =>
        page.locator(`.subject .viewer .${side} .outline`).first(),
      );
      assert.equal(await handedness(after), -(await handedness(before)), `${height} in view ${key}`);
    }
  }
});

test('the steps go on through every change, also those that are on no piece', async (context) => {
  const content = (more) =>
    `<path d="M10 10h${500 + more}v800H10z"/>${text(200, 400, 'Front')}
     <path d="M700 10h300v${90 + more}H700z"/>${text(800, 60, 'Cuff')}<path d="M1400 600h${200 + 10 * more}"/>`;
  const page = await compared(context, content(0), content(10));
  await page.keyboard.press('4');
  for (const [status, heading] of [
    ['Object 1 of 2: Front is the first that differs', 'Front'],
    ['Object 2 of 2: Cuff differs too', 'Cuff'],
    ['Change 1 of 1 on no object', 'Outside the pieces'],
  ]) {
    await page.locator('#step', { hasText: status }).waitFor();
    await page.locator('.subject h2', { hasText: heading }).waitFor();
    await page.keyboard.press('.');
  }
  assert.ok(await page.getByRole('button', { name: 'Step on' }).isDisabled());
});
