// A small suite that runs in a moment. Each model is a line of shell, which says what its two pieces are.

import { Folder } from './support.js';

const GENERATOR = String.raw`set -eu
name=$(sed 's/.*"name":"\([^"]*\)".*/\1/' "$2")
width=$(sed 's/.*"width":\([0-9]*\).*/\1/' "$2")
more=0 taller=0
. "./$1"
cat > "$3" <<END
<svg xmlns="http://www.w3.org/2000/svg" width="2000mm" height="600mm" viewBox="0 0 2000 600" fill="none" stroke="black">
  <g><path d="M10 10h$((width + more))v500h-$((width + more))z"/><text x="40" y="60" font-size="20">$piece</text></g>
  <g><path d="M1200 10h300v$((90 + taller))h-300z"/><text x="1230" y="60" font-size="20">Ärmelbündchen</text></g>
</svg>
END`;

/** The shirt and the blouse have a piece in common, so that a change to both is one group. */
const PIECES = { shirt: 'Front', blouse: 'Front', skirt: 'Panel', apron: 'Bib' };

export class Workshop extends Folder {
  /** Four models for three bodies, all with baselines. */
  constructor() {
    super();
    const command = '["sh", "draw.sh", "{model}", "{inputs}", "{output}"]';
    this.write('imvar.toml', `[generator]\ncommand = ${command}\n[inputs.width]\nrange = [300, 500]\n`);
    this.write('draw.sh', GENERATOR);
    this.write('bodies.csv', 'name,width\nanna,300\nben,400\nzoë,500\n');
    for (const model of Object.keys(PIECES)) this.change(model, '');
    this.imvar('add', ...Object.keys(PIECES).map((model) => `${model}.sh`), '--inputs', 'bodies.csv');
    this.imvar('run');
    this.imvar('accept', '--all');
  }

  change(model, line) {
    this.write(`${model}.sh`, `piece=${PIECES[model]}\n${line}\n`);
  }

  /** Makes two groups, of six Fronts and of three Panels, with their report in `report`. The aprons pass. */
  flag() {
    this.change('shirt', 'more=10');
    this.change('blouse', 'more=10');
    this.change('skirt', 'more=20; taller=3');
    this.imvar('run', '--html', 'report');
    return this;
  }

  /** Of anna, ben and zoë. */
  states(model) {
    return this.json('status', '--model', model)
      .cases.map((it) => it.state)
      .join(' ');
  }
}

export const card = (page, words) => page.locator('.group', { has: page.getByRole('heading', { name: words }) });
export const toast = (page, words) => page.locator('#toast', { hasText: words }).waitFor();
