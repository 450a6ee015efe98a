// The page of a scan, held against the voxels.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { dicomSlice, nifti, voxels } from './images.js';
import { assertSameView, drawn, launch, scratch, viewOf, visit } from './support.js';
import { toast } from './workshop.js';

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

const status = (page, words) => page.locator('#slice', { hasText: words }).waitFor();
const whole = (page) => page.getByRole('img', { name: 'Whole slice' });

/** The page of two masks called `name`, each as its labels. */
function compared(
  context,
  { name = 'mask', size, spacing = [1, 1, 2], labels, folder = scratch(context), flags = [] },
) {
  ['old', 'new'].forEach((side, n) => folder.write(`${side}/${name}.nii.gz`, nifti(size, spacing, labels[n])));
  folder.imvar('compare', 'old', 'new', '--html', 'report', ...flags);
  return visit(context, browser, `${folder.url('report/index.html')}#case=${name}.nii.gz`);
}

test('a scan opens at the slice that differs most, with the right side on the left', async (context) => {
  const folder = scratch(context);
  const example = (name) => join(import.meta.dirname, '../../examples/scans', name);
  const masks = ['visits', 'new-software'].map((side) => example(`${side}/2025-01-10.nii.gz`));
  folder.imvar('compare', ...masks, '--profile', example('software.toml'), '--html', 'report');
  const page = await visit(context, browser, `${folder.url('report/index.html')}#case=2025-01-10.nii.gz`);

  await status(page, /Slice 27 of 40: .* the most of any/);
  const slice = whole(page);
  const x = async (part) => (await part.boundingBox()).x;
  const [right, liver, left] = [slice.getByText('right'), slice.locator('.ring').first(), slice.getByText('left')];
  assert.ok((await x(liver)) - (await x(right)) < (await x(left)) - (await x(liver)));
  assert.ok((await x(right)) < (await x(left)));
  assert.equal(await slice.locator('image').count(), 1);
  await page.keyboard.press(',');
  await status(page, 'Slice 26 of 40');
});

test('a cohort shows each region over its cases, with a miss in its mean and first among its worst', async (context) => {
  const folder = scratch(context);
  const both = (column) => (column < 2 ? 1 : 2);
  for (const name of ['old/a', 'old/b', 'new/a']) folder.write(`${name}.nii.gz`, nifti([4, 2, 2], [1, 1, 2], both));
  folder.write(
    'new/b.nii.gz',
    nifti([4, 2, 2], [1, 1, 2], (column) => both(column) % 2),
  );
  folder.imvar('compare', 'old', 'new', '--html', 'report');
  const page = await visit(context, browser, folder.url('report/index.html'));

  const cells = (row) => page.locator(`#cohort tbody tr:nth-child(${row}) > :not(:has(svg))`).allTextContents();
  await page.locator('#cohort').waitFor();
  assert.deepEqual(await cells(1), ['2', '2, 1 missed', '0.500', '∞', '0.500', 'b.nii.gz 0.000']);
  assert.deepEqual(await cells(2), ['1', '2', '1.000', '0 mm', '1.000', '']);
  await page.locator('#cohort').getByRole('link', { name: 'b.nii.gz' }).click();
  await status(page, 'Slice 1 of 2');
});

test('each of 104 regions and 195 slices is reached, and has the count that its voxels give', async (context) => {
  const size = [26, 8, 200];
  // Each slice has a quarter of the regions, two rows high. Their first rows change hands, or are cleared.
  const was = (column, row, slice) => (row >> 1 === slice % 4 ? 1 + column + 26 * (slice % 4) : 0);
  const is = (column, row, slice) => {
    const isTouched = slice >= 3 && slice < 198 && row % 2 === 0 && column <= slice % 27;
    return isTouched && was(column, row, slice)
      ? column % 3
        ? was(column - 1, row, slice)
        : 0
      : was(column, row, slice);
  };
  const changed = voxels(size).filter((voxel) => was(...voxel) !== is(...voxel));
  const expected = [...new Set(changed.map(([, , slice]) => slice))].map((slice) => [
    `Slice ${slice + 1} of 200: ${changed.filter((voxel) => voxel[2] === slice).length} pixel`,
    Array.from({ length: 26 }, (_, column) => was(column, 2 * (slice % 4), slice)).join(),
  ]);
  assert.equal(expected.length, 195);

  const page = await compared(context, { size, labels: [was, is] });
  const reached = await page.getByRole('slider').evaluate(async (slider) => {
    const [{ document, MutationObserver }, seen] = [globalThis, []];
    const status = document.getElementById('slice');
    for (let place = 0; place <= slider.max; place++) {
      const shown = new Promise((done) => new MutationObserver(done).observe(status, { childList: true }));
      slider.value = place;
      slider.dispatchEvent(new Event('input'));
      await shown;
      const regions = document.querySelectorAll('[aria-label="Whole slice"] .region');
      seen.push([status.textContent.match(/.*? pixel/)[0], [...regions].map((it) => it.dataset.name).join()]);
    }
    return seen;
  });
  assert.deepEqual(
    reached.filter(([words]) => !words.endsWith(' 0 pixel')),
    expected,
  );
  assert.equal(await page.getByRole('combobox', { name: 'Region' }).locator('option').count(), 1 + 104);
});

const cube =
  (label, from, to) =>
  (...voxel) =>
    voxel.every((at) => at >= from && at < to) ? label : 0;
const TWO_REGIONS = [0, 1].map(
  (more) =>
    (...voxel) =>
      cube(1, 1, 6 + 2 * more)(...voxel) + cube(2, 12, 14 + more)(...voxel),
);

test('the scan is the one of the whole name, and is named; one that is missing or unreadable is a warning', async (context) => {
  const folder = scratch(context);
  const pair = {
    folder,
    name: 'pt.v2',
    size: [16, 16, 16],
    labels: TWO_REGIONS,
    flags: ['--set', 'reader.image=../scans/{name}.nii.gz'],
  };
  folder.write(
    'scans/pt.nii.gz',
    nifti(pair.size, [1, 1, 2], () => 7),
  );
  const missing = await compared(context, pair);
  await missing.getByText('The scan ../scans/pt.v2.nii.gz is not shown: there is no such file.').waitFor();
  await missing.getByText('Drawn on the image itself').waitFor();

  folder.write('scans/pt.v2.nii.gz', 'no scan');
  await (await compared(context, pair)).getByText(/The scan .* is not shown: (?!there is no such)/).waitFor();

  folder.write(
    'scans/pt.v2.nii.gz',
    nifti(pair.size, [1, 1, 2], (column) => (column < 8 ? -600 : 140)),
  );
  const page = await compared(context, pair);
  await page.getByText('Drawn on ../scans/pt.v2.nii.gz').waitFor();
  await page.locator('.place', { hasText: /^\(8, 8, \d+\) mm: 140$/ }).waitFor();
  assert.equal(await page.locator('.notice').count(), 0);

  const greys = () =>
    whole(page)
      .locator('image')
      .evaluate(async (image) => {
        const picture = Object.assign(new globalThis.Image(), { src: image.href.baseVal });
        await picture.decode();
        const pen = new globalThis.OffscreenCanvas(16, 16).getContext('2d');
        pen.drawImage(picture, 0, 0);
        return [0, 15].map((column) => pen.getImageData(column, 0, 1, 1).data[0]);
      });
  assert.deepEqual(await greys(), [0, 255]);
  await page.getByLabel('Window').selectOption('CT soft tissue');
  assert.deepEqual(await greys(), [0, 191]);
  await page.getByLabel('Window').selectOption('CT lung');
  await page.getByLabel('Width').fill('3700');
  assert.deepEqual(await greys(), [128, 178]);
});

/** The page of a suite's one mask, whose file runs from the head down. */
async function reviewed(context, profile = '') {
  const shop = scratch(context);
  shop.write('profile.toml', `extends = "medical"\n${profile}`);
  shop.write(
    'imvar.toml',
    'profile = "profile.toml"\n[generator]\ncommand = ["cp", "{model}", "{output}"]\nextension = "nii.gz"',
  );
  shop.write('patients.csv', 'name\nanna');
  const [old, fresh] = TWO_REGIONS.map((labels) => nifti([16, 16, 16], [1, 1, -2], labels));
  shop.write('mask', old);
  shop.imvar('add', 'mask', '--inputs', 'patients.csv');
  shop.imvar('run');
  shop.imvar('accept', '--all');
  shop.write('mask', fresh);
  shop.imvar('run');
  const { url, end } = await shop.review();
  context.after(end);
  return visit(context, browser, `${url}#case=mask/anna`);
}

test('in a suite too, a scan that is missing is said to be so', async (context) => {
  const page = await reviewed(context, 'reader.image = "scans/{name}.nii.gz"');
  assert.equal(
    await page.locator('.notice').innerText(),
    'The scan scans/anna.nii.gz is not shown: there is no such file.',
  );
});

test('a finding leads to its region, and a decision or a link keeps that and the slice', async (context) => {
  const page = await reviewed(context);
  await page.getByRole('button', { name: /^2: volume/ }).click();
  await status(page, 'Slice 2 of 16: 9 pixels changed. It is at z = −28 mm, and slice 15 of the file.');
  const closeUp = (on) => on.getByRole('img', { name: 'Close up' });
  assert.deepEqual(await closeUp(page).locator('.on-tag').allTextContents(), ['2']);
  await page.getByRole('slider').fill('3');
  await status(page, 'slice 8 of the file');
  assert.equal(await whole(page).locator('.region.faded[data-name="1"]').count(), 1);

  await closeUp(page).press('+');
  const [view, words] = [await viewOf(closeUp(page)), await page.locator('#slice').innerText()];
  await page.keyboard.press('r');
  await toast(page, 'Rejected');
  for (const again of [page, await visit(context, browser, page.url())]) {
    await status(again, words);
    await drawn(again);
    assertSameView(await viewOf(closeUp(again)), view);
    assert.equal(await again.getByRole('combobox', { name: 'Region' }).inputValue(), '2');
  }
});

test("a slice of a series has its file's instance number", async (context) => {
  const folder = scratch(context);
  for (const z of [0, 3, 6]) {
    folder.write(
      `old/ct/${z}.dcm`,
      dicomSlice(z, 50 - z, (column) => Number(column < 2)),
    );
    folder.write(
      `new/ct/${z}.dcm`,
      dicomSlice(z, 90 - z, (column) => Number(column < (z === 6 ? 5 : 2))),
    );
  }
  folder.imvar('compare', 'old', 'new', '--html', 'report');
  const page = await visit(context, browser, `${folder.url('report/index.html')}#case=ct`);
  await status(page, 'Slice 3 of 3: 24 pixels changed, the most of any. It is at z = 6 mm, and slice 84 of the file.');
});

test("a cohort's worst case opens at its region and slice, also if it passes", async (context) => {
  const folder = scratch(context);
  for (const [name, labels] of [
    ['old/a', 0],
    ['old/b', 0],
    ['new/a', 0],
    ['new/b', 1],
  ]) {
    folder.write(`${name}.nii.gz`, nifti([16, 16, 16], [1, 1, 2], TWO_REGIONS[labels]));
  }
  folder.write('lenient.toml', 'domain = "medical"\nreader.labels = true\nplugins.overlap.dice.min = 0.1');
  assert.equal(folder.imvar('compare', 'old', 'new', '--profile', 'lenient.toml', '--html', 'report').status, 0);
  const page = await visit(context, browser, folder.url('report/index.html'));
  await page
    .locator('#cohort tr', { has: page.getByRole('rowheader', { name: '2' }) })
    .getByRole('link')
    .click();
  await status(page, 'Slice 15 of 16: 9 pixels changed');

  await page.getByRole('combobox', { name: 'Region' }).selectOption('1');
  await page.keyboard.press('.');
  for (const shown of [page, await visit(context, browser, page.url())]) {
    await status(shown, 'Slice 8 of 16');
    assert.equal(await shown.getByRole('combobox', { name: 'Region' }).inputValue(), '1');
  }
});

test('many scans lead with the worst cases', async (context) => {
  const folder = scratch(context);
  const ends = { a: 11, b: 6, c: 10, d: 0, e: 8, f: 9, g: 11 };
  const mask = (end) => nifti([16, 4, 4], [1, 1, 2], (column) => (column < end ? 1 : column === 15 ? 2 : 0));
  for (const [name, end] of Object.entries(ends)) {
    folder.write(`old/${name}.nii.gz`, mask(12));
    folder.write(`new/${name}.nii.gz`, mask(end));
  }
  const { stdout } = folder.imvar('compare', 'old', 'new', '--html', 'report');
  assert.match(stdout, /^The worst cases:\n {2}d.nii.gz {2}1 is missed\n {2}b.nii.gz {2}1 has Dice 0.667\n/);
  const page = await visit(context, browser, folder.url('report/index.html'));
  const links = page.locator('section').first().getByRole('link');
  assert.deepEqual(
    await links.allTextContents(),
    [...'dbefc'].map((name) => `${name}.nii.gz`),
  );
  await links.nth(1).click();
  assert.equal(await page.getByRole('combobox', { name: 'Region' }).inputValue(), '1');
});

test("voxels that were lost outside the candidate's grid are shown", async (context) => {
  const folder = scratch(context);
  const first = (column, row, slice) => Number(column < 4 && row < 4 && slice < 2);
  folder.write(
    'old.nii.gz',
    nifti(
      [16, 8, 8],
      [1, 1, 2],
      (column, row, slice) => first(column, row, slice) || first(15 - column, row, 7 - slice),
    ),
  );
  folder.write(
    'new.nii.gz',
    nifti([16, 16, 4], [0.5, 0.5, 2], (column, row, slice) => Number(column < 7 && row < 7 && slice < 2)),
  );
  folder.imvar('compare', 'old.nii.gz', 'new.nii.gz', '--html', 'report');
  const page = await visit(context, browser, `${folder.url('report/index.html')}#case=new.nii.gz`);
  await status(page, 'Slice 7 of 8: 64 pixels changed, the most of any');
  const [lost, slice] = [await whole(page).locator('.earlier').boundingBox(), await whole(page).boundingBox()];
  assert.ok(lost.x > slice.x + slice.width / 2 && lost.x + lost.width < slice.x + slice.width);
});

for (const [kind, names, contour] of [
  ['a structure set', ['segmentation.dcm', 'structures.dcm'], '.later'],
  ['a SEG', ['structures.dcm', 'segmentation.dcm'], '.earlier'],
]) {
  test(`${kind} is drawn over its series`, async (context) => {
    const folder = scratch(context);
    for (const name of names) folder.write(name, readFileSync(join(import.meta.dirname, '../fixtures/scans', name)));
    for (const z of [0, 3]) {
      folder.write(
        `ct/${z}.dcm`,
        dicomSlice(z, z + 1, (column, row) => 1000 * z + 20 * row + column, { columns: 12, rows: 9, down: 2 }),
      );
    }
    folder.imvar('compare', ...names, '--set', 'reader.image=ct', '--html', 'report');
    const page = await visit(context, browser, `${folder.url('report/index.html')}#case=${names[1]}`);
    await status(page, 'Slice 1 of 2: 20 pixels changed');
    await page.getByText('Drawn on ct').waitFor();
    assert.equal(await page.locator('.notice').count(), 0);

    // Only the structure set has the ring, which takes columns 1 to 6 of rows 4 to 7.
    const ring = await whole(page).locator(`[data-name="3"] ${contour}`).boundingBox();
    await page.mouse.move(ring.x + ring.width / 12 + 2, ring.y + ring.height / 8);
    assert.equal(await page.locator('.place').first().innerText(), '(1, 8, 0) mm: 81');
  });
}
