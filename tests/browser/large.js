// Measures the report of 22,500 cases, 3,000 of them flagged: npm run large

import { mkdirSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Folder, launch, open } from './support.js';

const [MODELS, BODIES, FLAGGED_MODELS] = [150, 150, 20];
const pattern = (side, name) => readFileSync(join(import.meta.dirname, '../../examples/patterns', side, name));

const folder = new Folder();
for (const side of ['accepted', 'generated']) {
  const [changed, same] = [pattern(side, 'anna.svg'), pattern(side, 'clara.svg')];
  for (let model = 0; model < MODELS; model++) {
    mkdirSync(join(folder.path, side, `model-${model}`), { recursive: true });
    for (let body = 0; body < BODIES; body++) {
      folder.write(`${side}/model-${model}/customer-${body}.svg`, model < FLAGGED_MODELS ? changed : same);
    }
  }
}
console.log(folder.imvar('compare', 'accepted', 'generated', '--html', 'report').stdout.split('\n').at(-3));

const report = join(folder.path, 'report');
const megabytes = (names) => names.reduce((sum, name) => sum + statSync(join(report, name)).size, 0) / 1e6;
const atFirst = ['index.html', 'imvar.css', 'imvar.js', 'results.js'];
console.log(`overview: ${megabytes(atFirst).toFixed(2)} MB`);
console.log(`with every detail: ${megabytes(readdirSync(report, { recursive: true })).toFixed(1)} MB`);

const browser = await launch();
const page = await open(browser, folder.url('report/index.html'));
await page.locator('.notes .ring').first().waitFor();
console.log(`drawn after ${Math.round(await page.evaluate(() => performance.now()))} ms`);
await browser.close();
folder.remove();
