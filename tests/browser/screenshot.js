// Makes the manual's pictures: npm run screenshot

import { join } from 'node:path';
import { Folder, launch, open } from './support.js';

const [browser, folder] = [await launch(), new Folder()];
const project = (...path) => join(import.meta.dirname, '../..', ...path);

async function shoot(name, url, height, drawn = '.notes :is(.tag, .ring)') {
  const page = await open(browser, url, { viewport: { width: 1280, height } });
  await page.locator(drawn).last().waitFor();
  await page.screenshot({ path: project('docs', `${name}.png`) });
}

folder.imvar('demo');
await shoot('report', folder.url('imvar-demo/report/index.html'), 760);

const maps = ['before', 'after'].map((name) => project('examples/maps', `${name}.geojson`));
folder.imvar('compare', ...maps, '--set', 'reader.key=parcel_id', '--html', 'maps');
await shoot('maps', `${folder.url('maps/index.html')}#case=after.geojson`, 1070);

const scans = (name) => project('examples/scans', name);
const masks = ['visits', 'new-software'].map((side) => scans(`${side}/2025-01-10.nii.gz`));
folder.imvar('compare', ...masks, '--profile', scans('software.toml'), '--html', 'scans');
await shoot('scans', `${folder.url('scans/index.html')}#case=2025-01-10.nii.gz`, 840);

folder.imvar('compare', scans('reference'), scans('predicted'), '--profile', scans('cohort.toml'), '--html', 'cohort');
await shoot('cohort', folder.url('cohort/index.html'), 720, '.region');

const shop = new Folder();
shop.imvar('init', '--example', 'shop');
shop.imvar('run', '--model', 'shirt');
shop.imvar('accept', '--all');
shop.edit('blocks/collar.rhai', '"collar_point", 68', '"collar_point", 86');
shop.imvar('vet', 'shirt', '--inputs', 'orders.csv', '--html', 'report');
await shoot('vetting', `${shop.url('report/index.html')}#case=shirt/Zelda`, 1240);
shop.remove();

await browser.close();
folder.remove();
