// The page of a map.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { feature, geojson, rectangle, voxels } from './images.js';
import { assertSameView, drawn, launch, scratch, viewOf, visit } from './support.js';

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

const [MOVED, GAP, ATTRIBUTES] = [
  [224, 123, 0],
  [179, 0, 94],
  [35, 131, 226],
];
const map = (page) => page.getByRole('img', { name: 'Map', exact: true });
const names = (page) => page.locator('.features th').allTextContents();
const chosen = (page) => page.locator('.features [aria-current=true] th');
const cells = (page) => page.locator('.values tbody :is(th, td)').allTextContents();

/** The page of two files in a folder. */
async function pageOf(context, folder, extension, ...flags) {
  folder.imvar('compare', `old.${extension}`, `new.${extension}`, ...flags, '--html', 'report');
  const page = await visit(context, browser, `${folder.url('report/index.html')}#case=new.${extension}`);
  await drawn(page);
  return page;
}

/** The page of two maps, each as its features. */
function compared(context, old, fresh, flags = ['--set', 'reader.key=id']) {
  const folder = scratch(context);
  folder.write('old.geojson', geojson(old));
  folder.write('new.geojson', geojson(fresh));
  return pageOf(context, folder, 'geojson', ...flags);
}

/** The page of two rasters of 100 by 100 cells, each as the value at a column and a row. */
function rasters(context, ...sides) {
  const folder = scratch(context);
  ['old', 'new'].forEach((side, n) => {
    const values = voxels([100, 100, 1]).map((cell) => sides[n](...cell).toExponential(6));
    const header = 'ncols 100\nnrows 100\nxllcorner 500000\nyllcorner 5540000\ncellsize 10';
    folder.write(`${side}.asc`, `${header}\n${values.join(' ')}`);
    const words = ['-q', '-ot', 'Float32', '-a_srs', 'EPSG:25832', `${side}.asc`, `${side}.tif`];
    execFileSync('gdal_translate', words, { cwd: folder.path });
  });
  return pageOf(context, folder, 'tif');
}

/** How many pixels of the map have a colour: in full, and at all. */
function painted(page, colour) {
  return page.locator('.map canvas').evaluate((canvas, colour) => {
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    const counts = { full: 0, any: 0 };
    for (let n = 0; n < data.length; n += 4) {
      if (data[n + 3] < 40 || colour.some((value, channel) => Math.abs(data[n + channel] - value) > 12)) continue;
      counts.any++;
      counts.full += data[n + 3] === 255;
    }
    return counts;
  }, colour);
}

/** Ten plots in a row, each about 70 m by 110 m. */
const plots = (change = (plot) => plot) =>
  Array.from({ length: 10 }, (_, n) =>
    change(feature(n, 'Polygon', rectangle(8 + n / 500, 50, 8.001 + n / 500, 50.001)), n),
  );
const transformed = (move) => (plot) => ({
  ...plot,
  geometry: { type: 'Polygon', coordinates: [plot.geometry.coordinates[0].map(move)] },
});

test('each kind has its colour, a filter fades the other changes, and a link or a redraw keeps the view', async (context) => {
  const folder = scratch(context);
  const maps = ['before', 'after'].map((name) => join(import.meta.dirname, `../../examples/maps/${name}.geojson`));
  folder.imvar('compare', ...maps, '--set', 'reader.key=parcel_id', '--html', 'report');
  const page = await visit(context, browser, `${folder.url('report/index.html')}#case=after.geojson`);
  await page.locator('.map .tag').waitFor();
  const all = await painted(page, ATTRIBUTES);
  assert.ok(all.full > 100 && (await painted(page, GAP)).full > 100);

  await page.getByRole('button', { name: '1 moved' }).click();
  assert.deepEqual(await names(page), ['106']);
  const faded = await painted(page, ATTRIBUTES);
  assert.ok(faded.full === 0 && faded.any > all.full, JSON.stringify([all, faded]));
  await page.getByText('changed, but filtered out').waitFor();

  await page.getByRole('button', { name: '106' }).press('Enter');
  await page.getByRole('img', { name: 'Both' }).locator('.on-tag', { hasText: '5 m' }).last().waitFor();
  await map(page).press('+');
  const other = await visit(context, browser, page.url());
  await drawn(other);
  assertSameView(await viewOf(map(other)), await viewOf(map(page)));
  assert.deepEqual([await names(other), await other.locator('.feature h2').innerText()], [['106'], '106']);

  await map(page).evaluate((picture) => (picture.dataset.old = ''));
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.locator('[data-old]').waitFor({ state: 'detached' });
  await drawn(page);
  assertSameView(await viewOf(map(page)), await viewOf(map(other)));
  assert.equal(await chosen(page).innerText(), '106');

  await page.getByRole('button', { name: '1 moved' }).click();
  await page.keyboard.press('/');
  await page.keyboard.type('schöol');
  assert.deepEqual(await names(page), ['110']);
  await page.keyboard.type('s');
  await page.getByText('No change matches.').waitFor();
});

test('on a world map, a feature across the antimeridian is named and shown there', async (context) => {
  const lands = [-150, -90, -30, 30, 90, 140].map((west) =>
    feature(west, 'Polygon', rectangle(west, -40, west + 30, 40)),
  );
  const islands = (name) =>
    feature('Isles', 'MultiPolygon', [rectangle(177, -18, 180, -16), rectangle(-180, -17, -179.5, -16)], { name });
  const page = await compared(context, [...lands, islands('old')], [...lands, islands('new')]);
  const [frame, label, home] = [
    await map(page).boundingBox(),
    await map(page).locator('.tag').boundingBox(),
    await viewOf(map(page)),
  ];
  assert.ok(label.x > frame.x + 0.75 * frame.width, 'the name is at the eastern edge');

  await page.getByRole('button', { name: 'Isles' }).click();
  assert.ok((await viewOf(map(page)))[0] > 20 * home[0]);
  assert.match(await page.locator('.map .place').innerText(), /^17\.0+° S, 178\.750*° E$/);
});

test('the scale bar is as long as it says', async (context) => {
  const page = await compared(
    context,
    plots(),
    plots((plot, n) => (n ? plot : { ...plot, properties: { id: 'a' } })),
  );
  const bar = map(page).locator('.scale');
  const [metres, pixels] = [
    parseFloat(await bar.textContent()),
    await bar.locator('path').evaluate((it) => it.getBBox().width),
  ];
  const longitudeAt = async (x) => {
    await map(page).hover({ position: { x, y: 100 } });
    return parseFloat((await page.locator('.map .place').innerText()).split(', ')[1]);
  };
  const METRES_PER_DEGREE_AT_50_NORTH = 71_696;
  const metresPerPixel = (((await longitudeAt(500)) - (await longitudeAt(100))) * METRES_PER_DEGREE_AT_50_NORTH) / 400;
  assert.ok(Math.abs((metresPerPixel * pixels) / metres - 1) < 0.01);
});

test('a layer that is shifted or has its axes swapped is drawn as changed', async (context) => {
  const shifted = await compared(context, plots(), plots(transformed(([x, y]) => [x, y + 0.0003])));
  await shifted.locator('.feature', { hasText: /is shifted 33.4 m north.*10 features changed/ }).waitFor();
  assert.ok((await painted(shifted, MOVED)).full > 500);
  const swapped = await compared(context, plots(), plots(transformed(([x, y]) => [y, x])));
  await swapped.getByRole('button', { name: '1 swapped' }).waitFor();
  for (const page of [shifted, swapped])
    assert.doesNotMatch(await page.locator('#map .legend').innerText(), /unchanged/);
});

test('a click picks the line under it, and the table follows; notes are there too', async (context) => {
  const roads = (surface) => [
    ...Array.from({ length: 150 }, (_, n) => feature(`post ${n}`, 'Point', [8 + n / 15000, 50.01], { surface })),
    feature(
      'long',
      'LineString',
      [
        [8, 50],
        [8.01, 50.01],
      ],
      { surface },
    ),
    feature(
      'bent',
      'LineString',
      [
        [8.002, 50.003],
        [8.002, 50.008],
        [8.007, 50.008],
      ],
      { surface },
    ),
    ...['a', 'b'].map((id, n) =>
      feature(
        id,
        'LineString',
        [
          [8.006, 50.001 + n / 1000],
          [8.009, 50.001 + n / 1000],
        ][surface === 'tar' ? 'reverse' : 'slice'](),
      ),
    ),
  ];
  const flags = ['--set=reader.key=id', '--set=plugins.displacement.line_reversed.severity=note'];
  const page = await compared(context, roads('gravel'), roads('tar'), flags);
  const { width, height } = await map(page).boundingBox();
  await map(page).click({ position: { x: width / 2, y: height / 2 } });
  assert.equal(await chosen(page).innerText(), 'long');
  const [row, table] = [await chosen(page).boundingBox(), await page.locator('#feature-list').boundingBox()];
  assert.ok(row.y >= table.y && row.y + row.height <= table.y + table.height, 'its row is in view');
  await map(page).click({ position: { x: 20, y: height / 2 } });
  assert.equal(await chosen(page).innerText(), 'long');

  await page.getByRole('button', { name: '2 reversed' }).click();
  assert.deepEqual(
    await page.locator('.features td:last-child').allTextContents(),
    Array(2).fill('note: the line runs the other way'),
  );
});

test('values are whole, and a split shows every part', async (context) => {
  const deed = `${'Bounded by the brook. '.repeat(10)}Held by`;
  const strip = (id, from, to) => feature(id, 'Polygon', rectangle(8 + from / 1000, 50, 8 + to / 1000, 50.001));
  const well = (id, more) => feature(id, 'Point', [8 + id.length / 1000, 50.002], more);
  const parts = Array.from({ length: 7 }, (_, n) => strip(`part ${n}`, n, n + 1));
  const page = await compared(
    context,
    [strip('field', 0, 7), well('kept', { deed: `${deed} Ann` }), well('dry', { deed: '<none>' })],
    [...parts, well('kept', { deed: `${deed} Bo` }), well('freshly dug', { deed: 'pending' })],
  );
  const choose = (name) => page.locator('.features').getByRole('button', { name }).click();
  for (const [name, values] of [
    ['kept', ['deed', `"${deed} Ann"`, `"${deed} Bo"`]],
    ['dry', ['id', '"dry"', 'deed', '"<none>"']],
    ['freshly dug', ['id', '"freshly dug"', 'deed', '"pending"']],
  ]) {
    await choose(name);
    assert.deepEqual(await cells(page), values);
  }
  for (const name of ['field', 'part 6']) {
    await choose(name);
    const shapes = (side) => page.getByRole('img', { name: side }).locator('.outline').count();
    assert.deepEqual(
      [await shapes('Before'), await shapes('After'), await page.locator('.parts button').count()],
      [1, 7, 7],
    );
  }
});

test('the changes can be narrowed to a layer', async (context) => {
  const folder = scratch(context);
  for (const [side, surface] of [
    ['old', 'gravel'],
    ['new', 'tar'],
  ]) {
    for (const layer of ['roads', 'paths']) {
      folder.write(
        `${layer}.geojson`,
        geojson([feature(1, 'Point', [8, 50 + layer.charCodeAt(0) / 1000], { surface })]),
      );
      execFileSync('ogr2ogr', ['-append', '-lco', 'FID=fid', '-nln', layer, `${side}.gpkg`, `${layer}.geojson`], {
        cwd: folder.path,
      });
    }
  }
  folder.imvar('compare', 'old.gpkg', 'new.gpkg', '--set', 'reader.key=id', '--html', 'report');
  const page = await visit(context, browser, `${folder.url('report/index.html')}#case=new.gpkg`);
  assert.deepEqual((await names(page)).sort(), ['paths/1', 'roads/1']);
  await page.getByLabel('Layer').selectOption('roads');
  assert.deepEqual(await names(page), ['roads/1']);
});

/** A square of 50 m, so many metres from a place on the equator. */
const square = (id, east, north, more, width = 50) =>
  feature(
    id,
    'Polygon',
    rectangle(...[east, north, east + width, north + 50].map((metres, n) => metres / (n % 2 ? 110_574 : 111_320))),
    more,
  );

test('a split on a map without a key names and draws its own parts, whatever else has their numbers', async (context) => {
  const others = (use) => [1, 2].map((n) => square(`plot ${n}`, 500 * n, 0, { use }));
  const parts = [square('field', 0, 0, {}, 40), square('strip', 40, 0, {}, 10)];
  const page = await compared(
    context,
    [square('field', 0, 0), ...others('hay')],
    [others('rye')[0], ...parts, others('rye')[1]],
    [],
  );
  for (const [words, other] of [
    ['split into 2: new fid 1, new fid 2', 'fid 2'],
    ['split off old fid 0', 'fid 0'],
  ]) {
    await page.locator('.features tr', { hasText: words }).click();
    assert.deepEqual(await page.locator('.parts button').allTextContents(), [other]);
    const shapes = (side) => page.getByRole('img', { name: side }).locator('.outline').count();
    assert.deepEqual([await shapes('Before'), await shapes('After')], [1, 2]);
    await drawn(page);
    const named = await page.getByRole('img', { name: 'After' }).locator('.notes > .name').allTextContents();
    assert.deepEqual(named.sort(), ['fid 1', 'fid 2']);
  }
});

test('a gap has its width, also where the neighbour slid along it', async (context) => {
  const still = [0, 200, 300].map((east) => square(east, east, 0));
  const page = await compared(context, [...still, square('b', 50, 0)], [...still, square('b', 53, 4)]);
  await page.locator('.feature li', { hasText: 'a gap of 3 m' }).waitFor();
  const labels = await page.getByRole('img', { name: 'Both' }).locator('.on-tag').allTextContents();
  assert.deepEqual(labels.sort(), ['3 m', '5 m']);
});

test('many notes and many kinds leave the map and the table in view', async (context) => {
  const fields = (value) => Object.fromEntries(Array.from({ length: 99 }, (_, n) => [`field ${n}`, value]));
  const folder = scratch(context);
  folder.write('old.geojson', geojson([0, 1, 2].map((n) => square(n, 100 * n, 0, fields(n)))));
  folder.write('new.geojson', geojson([0, 1, 2].map((n) => square(n, 100 * n, n ? 0 : 9, fields(n || 0.5)))));
  // No built-in plugin has as many kinds as a plugin of one's own may.
  const before = (page) =>
    page.addInitScript(() => {
      const { groupBy } = Map;
      Map.groupBy = (items, key) => (
        items[0]?.change?.kinds.push(...Array.from({ length: 30 }, (_, n) => `kind ${n}`)),
        groupBy(items, key)
      );
    });
  folder.imvar('compare', 'old.geojson', 'new.geojson', '--set', 'reader.key=id', '--html', 'report');
  const page = await visit(context, browser, `${folder.url('report/index.html')}#case=new.geojson`, { before });
  await drawn(page);
  assert.ok((await page.locator('#lead .note').count()) >= 99 && (await page.locator('.kinds button').count()) > 30);
  const [picture, row] = [await map(page).boundingBox(), await chosen(page).boundingBox()];
  assert.ok(picture.y + picture.height <= page.viewportSize().height, `the map ends at ${picture.y + picture.height}`);
  assert.ok(row.y + 2.5 * row.height < picture.y + picture.height, 'the table has room for further rows');
});

test('a release that is generalised anew leads with a summary, and then with what stands out', async (context) => {
  const plot = (n, wider) => square(n, 1000 * (n % 20), 1000 * Math.floor(n / 20), {}, 50 + wider);
  const all = Array.from({ length: 200 }, (_, n) => n);
  const wider = (n) => (n === 150 ? 400 : n % 2 ? 4 : 12);
  const page = await compared(
    context,
    all.map((n) => plot(n, 0)),
    all.slice(0, -1).map((n) => plot(n, wider(n))),
  );
  assert.equal(await page.locator('#lead h2').innerText(), '200 changes, of which 2 stand out');
  assert.deepEqual(await page.locator('#digest li').allTextContents(), [
    '199 reshaped: 4 m (99), 12 m (99), 400 m (1)',
  ]);
  assert.deepEqual((await names(page)).slice(0, 2).sort(), ['150', '199']);
  await page.getByRole('button', { name: '2 standing out' }).click();
  assert.equal((await names(page)).length, 2);

  await page.keyboard.press('o');
  await page.locator('.group h3', { hasText: '200 changes, of which 2 stand out' }).waitFor();
  assert.equal(await page.locator('.group li').count(), 3);
});

test('of over 1,000 patches, the largest are listed, and like ones from all over', async (context) => {
  const height = (column, row) => (column % 2 || row % 2 ? 0 : row === 98 && column === 98 ? 9 : 1);
  const page = await rasters(context, () => 0, height);
  assert.match(await page.locator('.features tr').first().innerText(), /patch 1\s.*raised by up to 9 m/s);
  const [upper, lower] = await page.locator('.map canvas').evaluate((canvas) => {
    const half = Math.floor(canvas.height / 2);
    const inked = (top) => canvas.getContext('2d').getImageData(0, top, canvas.width, half).data.filter(Boolean).length;
    return [inked(0), inked(half)];
  });
  assert.ok(Math.abs(upper / lower - 1) < 0.3, `${upper} against ${lower}`);
});

test('small values have their significant digits', async (context) => {
  const page = await rasters(
    context,
    (column) => column * 1e-9,
    (column, row) => column * 1e-9 + (column + row ? 0 : 3e-8),
  );
  assert.match(await page.locator('.feature li').first().innerText(), /raised by up to 3.0e-8 m: 3.0e-6 m³/);
});
