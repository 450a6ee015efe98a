// Makes the manual's pictures: npm run screenshot

import { join } from 'node:path';
import { Folder, launch, open } from './support.js';

const [browser, folder] = [await launch(), new Folder()];
const project = (...path) => join(import.meta.dirname, '../..', ...path);

async function shoot(name, url, height) {
  const page = await open(browser, url, { viewport: { width: 1280, height } });
  await page.locator('.notes .tag').last().waitFor();
  await page.screenshot({ path: project('docs', `${name}.png`) });
}

folder.imvar('demo');
await shoot('report', folder.url('imvar-demo/report/index.html'), 760);

const maps = ['before', 'after'].map((name) => project('examples/maps', `${name}.geojson`));
folder.imvar('compare', ...maps, '--set', 'reader.key=parcel_id', '--html', 'maps');
await shoot('maps', `${folder.url('maps/index.html')}#case=after.geojson`, 920);

await browser.close();
folder.remove();
