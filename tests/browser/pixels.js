// Times imvar beside a pixel diff, on two folders of SVG patterns with the same names:
//
//     npm install --no-save @resvg/resvg-js odiff-bin
//     npm run pixels -- BASELINES CANDIDATES [PAIRS]
//
// Patterns are drawn at 96 dpi, the resolution of the regression-testing paper. Both run on one core.

import { readFileSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Resvg } from '@resvg/resvg-js';
import { compare } from 'odiff-bin';
import { Folder } from './support.js';

const sides = process.argv.slice(2, 4).map((side) => resolve(process.env.INIT_CWD ?? '', side));
const names = readdirSync(sides[0]);
const every = Math.ceil(names.length / Number(process.argv[4] ?? names.length));
const sample = names.filter((_, index) => index % every === 0);
const folder = new Folder();

let began = performance.now();
for (const name of sample) {
  sides.forEach((side, index) => {
    const options = { dpi: 96, background: 'white', font: { loadSystemFonts: false } };
    folder.write(`${index}.png`, new Resvg(readFileSync(join(side, name)), options).render().asPng());
  });
  await compare(...['0.png', '1.png', 'difference.png'].map((file) => join(folder.path, file)), {
    failOnLayoutDiff: true,
  });
}
const pixels = (performance.now() - began) / sample.length;

process.env.RAYON_NUM_THREADS = '1';
began = performance.now();
folder.imvar('compare', ...sides);
const own = (performance.now() - began) / names.length;
console.log(`${own.toFixed(1)} ms a pair against ${pixels.toFixed(0)} ms: ${(pixels / own).toFixed(0)} times`);
folder.remove();
