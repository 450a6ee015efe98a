// Drafts FreeSewing patterns for imvar, case after case. For just one: node draft.js MODEL INPUTS OUTPUT

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";

import * as trace from "./imvar-trace.js";

/** FreeSewing's own machinery, whose branches say nothing of a design. */
const MACHINERY = /@freesewing.(core|config|plugin-)/;

/**
 * @typedef {object} Model
 * @property {string} design The end of its package's name: `aaron` for `@freesewing/aaron`.
 * @property {{ options?: Record<string, unknown> }} [settings] FreeSewing's settings, less the measurements.
 *
 * @typedef {{ measurements: string[], optionalMeasurements: string[], options: Record<string, unknown> }} Config
 * @typedef {{ logs: { error: unknown[] } }} Store
 * @typedef {{ hidden: boolean, points: Record<string, { x: number, y: number }> }} Part
 *
 * @typedef {object} Pattern
 * @property {(plugin: unknown) => Pattern} use
 * @property {() => Pattern} draft
 * @property {() => string} render
 * @property {Store} store
 * @property {Store[]} setStores
 * @property {Record<string, Part>[]} parts For each set of settings, in the order of drafting.
 *
 * @typedef {{ new (settings: object): Pattern, patternConfig: Config }} Design
 */

/**
 * The inputs that go by these names. imvar writes names in lower case, and FreeSewing's are in camel case.
 * @param {string[]} names
 * @param {Record<string, unknown>} inputs
 * @returns {Record<string, unknown>}
 */
function pick(names, inputs) {
  const entries = names.map((name) => [name, inputs[name] ?? inputs[name.toLowerCase()]]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/**
 * @param {string} name
 * @returns {Promise<Record<string, unknown>>}
 */
function load(name) {
  return import(`@freesewing/${name}`);
}

/**
 * The file that drafts a part, or else the design's first. Which of its lines sets a point cannot be told from here.
 * @param {string} design
 * @param {string} part Such as `aaron.front`.
 */
function fileOf(design, part) {
  const first = fileURLToPath(import.meta.resolve(`@freesewing/${design}`));
  const own = join(dirname(first), `${part.replace(`${design}.`, "")}.mjs`);
  return relative(".", existsSync(own) ? own : first);
}

/**
 * Reports each part that is drawn, after its points.
 * @param {string} design
 * @param {Pattern} pattern
 */
function traceParts(design, pattern) {
  for (const [name, part] of Object.entries(pattern.parts[0]).filter(([, part]) => !part.hidden)) {
    const at = fileOf(design, name);
    // Macros name their helper points with two underscores.
    for (const [point, { x, y }] of Object.entries(part.points).filter(([point]) => !point.startsWith("__"))) {
      trace.value(point, [Number(x.toFixed(2)), Number(y.toFixed(2))], { object: name, at });
    }
    trace.draw(name, { at });
  }
}

/**
 * @param {string} file The model's.
 * @param {Record<string, unknown>} inputs Measurements, and any options that this case sets for itself.
 * @returns {Promise<string>} The SVG.
 */
async function draft(file, inputs) {
  const model = /** @type {Model} */ (JSON.parse(readFileSync(file, "utf8")));
  const exported = model.design.charAt(0).toUpperCase() + model.design.slice(1);
  const Design = /** @type {Design} */ ((await load(model.design))[exported]);
  const config = Design.patternConfig;

  const measurements = pick([...config.measurements, ...config.optionalMeasurements], inputs);
  const missing = config.measurements.filter((name) => !(name in measurements));
  if (missing.length > 0) throw new Error(`${model.design} needs the measurements ${missing.join(", ")}`);

  const options = { ...model.settings?.options, ...pick(Object.keys(config.options), inputs) };
  const unknown = Object.keys(options).filter((name) => !(name in config.options));
  if (unknown.length > 0) throw new Error(`${model.design} has no option ${unknown.join(", ")}`);
  trace.source(file, [...Object.keys(measurements), ...Object.keys(options)]);
  for (const [name, value] of Object.entries(options)) trace.value(name, value, { at: relative(".", file) });

  const { themePlugin } = await load("plugin-theme");
  const pattern = new Design({ ...model.settings, measurements, options }).use(themePlugin).draft();
  // FreeSewing logs a part that fails, and draws the rest as if nothing were wrong.
  const errors = [pattern.store, ...pattern.setStores].flatMap((store) => store.logs.error).flat();
  if (errors.length > 0) throw new Error(errors.join("\n"));
  if (trace.PRIORITY > 1) traceParts(model.design, pattern);
  return pattern.render();
}

trace.watch((file) => file.includes("@freesewing") && !MACHINERY.test(file));
await trace.serve(async (model, inputs, output) => writeFileSync(output, await draft(model, inputs)));
