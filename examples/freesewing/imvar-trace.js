// Instruments for a generator in JavaScript, and a loop that lets it stay. Copy this file beside yours. In a routine
// run they write nothing.

import { createHash } from "node:crypto";
import { appendFileSync, readFileSync } from "node:fs";
import { Session } from "node:inspector";
import { relative } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

let { IMVAR_TRACE = "", IMVAR_ORDER = "forward" } = process.env;
const SUITE = process.cwd();
/** Enough of a block's text to know it by. */
const BLOCK_LETTERS = 60;

/** The run's priority, for skipping work that only an instrument needs. */
export const PRIORITY = Number(process.env.IMVAR_PRIORITY ?? 0);

/** What is reported once a case is drawn. @type {Set<() => void>} */
const afterCase = new Set(PRIORITY > 0 ? [reportScripts] : []);
process.on("exit", () => IMVAR_TRACE && afterCase.forEach((report) => report()));

/** @typedef {{ priority?: number, at?: string, object?: string, margin?: number }} Fields Further fields of an event. */

/**
 * Reports which way a fork goes, and returns that.
 * @type {<T>(name: string, way: T, fields?: Fields) => T}
 */
export function branch(name, way, fields) {
  fire({ priority: 1, kind: "branch", name, value: way, ...fields });
  return way;
}

/**
 * Reports that an object is drawn.
 * @type {(name: string, fields?: Fields) => void}
 */
export function draw(name, fields) {
  fire({ priority: 2, kind: "draw", object: name, ...fields });
}

/**
 * Reports a value, and returns it.
 * @type {<T>(name: string, result: T, fields?: Fields) => T}
 */
export function value(name, result, fields) {
  fire({ priority: 3, kind: "value", name, value: result, ...fields });
  return result;
}

/**
 * Reports a file that is read. Imported scripts are reported for you.
 * @param {string} file
 * @param {string[]} [inputs] Those that it reads. Once any are given, imvar takes all others to be unread.
 */
export function source(file, inputs) {
  fire({ priority: 1, kind: "source", at: fromSuite(file), inputs });
}

/**
 * Puts objects into the order in which they are to be drawn.
 * @type {<T>(objects: T[]) => T[]}
 */
export function ordered(objects) {
  if (!IMVAR_ORDER.startsWith("shuffle:")) return IMVAR_ORDER === "reverse" ? objects.toReversed() : objects;
  const lots = objects.map((object, n) => ({ object, lot: createHash("sha256").update(IMVAR_ORDER + n).digest() }));
  return lots.sort((a, b) => a.lot.compare(b.lot)).map(({ object }) => object);
}

/**
 * For code that you cannot edit: reports each block that is skipped as a branch, in the scripts that are imported
 * from now on and whose path `isWatched`.
 * @param {(file: string) => boolean} isWatched
 */
export function watch(isWatched) {
  if (PRIORITY === 0) return;
  const session = inspector();
  session.post("Profiler.enable");
  session.post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
  /** @param {import("node:inspector").Profiler.ScriptCoverage} script */
  function report({ url, functions }) {
    if (!url.startsWith("file:") || !isWatched(fromSuite(url))) return;
    const text = readFileSync(fileURLToPath(url), "utf8");
    // Only a process's first case runs a script's top level, or hears of the functions that were never called.
    const called = functions.filter(({ ranges: [whole] }) => whole.count > 0 && whole.startOffset > 0);
    for (const { startOffset, endOffset } of called.flatMap((it) => it.ranges).filter((it) => it.count === 0)) {
      const name = text.slice(startOffset, endOffset).replace(/\s+/g, " ").trim().slice(0, BLOCK_LETTERS);
      branch(name, "skipped", { at: `${fromSuite(url)}:${text.slice(0, startOffset).split("\n").length}` });
    }
  }
  /**
   * Scripts come in the order in which they were loaded, which differs from one process to the next.
   * @type {(scripts: import("node:inspector").Profiler.ScriptCoverage[]) => void}
   */
  const reportAll = (scripts) => scripts.toSorted((a, b) => (a.url < b.url ? -1 : 1)).forEach(report);
  afterCase.add(() => session.post("Profiler.takePreciseCoverage", (_, { result }) => reportAll(result)));
}

/**
 * Has each case of a persistent generator drafted. If the script has a model and two paths as its arguments, it draws
 * that one case.
 * @param {(model: string, inputs: Record<string, unknown>, output: string) => unknown} draft It may be async.
 */
export async function serve(draft) {
  /** @type {(model: string, inputs: string, output: string) => Promise<{ ok: boolean, error?: string }>} */
  async function answer(model, inputs, output) {
    try {
      await draft(model, JSON.parse(readFileSync(inputs, "utf8")), output);
      return { ok: true };
    } catch (error) {
      return { ok: false, error: `${error instanceof Error ? error.message : error}` };
    }
  }

  const [model, inputs, output] = process.argv.slice(2);
  if (output) {
    const { ok, error } = await answer(model, inputs, output);
    if (!ok) process.stderr.write(`${error}\n`);
    process.exitCode = ok ? 0 : 1;
    return;
  }
  for await (const line of createInterface({ input: process.stdin })) {
    const request = JSON.parse(line);
    [IMVAR_TRACE, IMVAR_ORDER] = [request.trace, request.order];
    const answered = await answer(request.model, request.inputs, request.output);
    afterCase.forEach((report) => report());
    // imvar takes sources only from the first case of a process.
    afterCase.delete(reportScripts);
    // The case's folder is about to go.
    IMVAR_TRACE = "";
    process.stdout.write(`\n${JSON.stringify(answered)}\n`);
  }
}

/** @param {Fields & { priority: number, kind: string, name?: string, value?: unknown, inputs?: string[] }} event */
function fire(event) {
  if (!IMVAR_TRACE || event.priority > PRIORITY) return;
  appendFileSync(IMVAR_TRACE, `${JSON.stringify({ at: event.at ?? caller(), ...event })}\n`);
}

/** The line that called an instrument. Above it in the stack are the message, this, `fire` and the instrument. */
function caller() {
  const [, file = "unknown", line = 0] = new Error().stack?.split("\n")[4]?.match(/(file:.*|\/.*):(\d+):\d+/) ?? [];
  return `${fromSuite(file)}:${line}`;
}

/** @param {string} file A path or a URL. */
function fromSuite(file) {
  return relative(SUITE, file.startsWith("file:") ? fileURLToPath(file) : file);
}

function inspector() {
  const session = new Session();
  session.connect();
  return session;
}

/** A debugger that attaches is told of every script that has been loaded. */
function reportScripts() {
  const session = inspector();
  session.on("Debugger.scriptParsed", ({ params }) => params.url.startsWith("file:") && source(params.url));
  session.post("Debugger.enable");
}
