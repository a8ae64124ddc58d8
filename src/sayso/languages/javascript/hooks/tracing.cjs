// Which of the wanted statements run, by V8's own counters. The code is not touched.
"use strict";

const { existsSync, readFileSync, writeFileSync } = require("fs");
const path = require("path");
const { fileURLToPath } = require("url");
const report = require("./report.cjs");

const { parse } = JSON;
const PRELOAD = `--require ${JSON.stringify(require.resolve("./preload.cjs"))}`;
const GIVEN_UP = path.join(report.FOLDER, "own-coverage");
// What Jest and Vitest put in front of a file's first line.
const WRAPPER = /^\(\{"Object\.<anonymous>":function\([^)]*\)\{|^'use strict';async \([^)]*\)=>\{\{/;
const LONGEST_TRAILER = 300; // characters that a loader may add to a file that it did not change

const stem = (file) => path.basename(file).replace(/\.[cm]?[jt]sx?$/, "");
const wanted = new Map(
  Object.entries(report.plan.trace)
    .filter(([file]) => /\.[cm]?[jt]sx?$/.test(file))
    .map(([file, points]) => [path.join(report.plan.root, file), points]),
);
const stems = new Set([...wanted.keys()].map(stem));
const write = report.open();
let session;

/** A session in the same thread answers before `post` returns. */
function ask(method, parameters) {
  let answer, failure;
  session.post(method, parameters, (error, result) => ([failure, answer] = [error, result]));
  if (failure) throw failure;
  return answer;
}

/** V8 has one set of counters, and reading resets them. So the project's own use of them comes first. */
function giveUp() {
  if (!wanted.size) return;
  writeFileSync(GIVEN_UP, "");
  for (const file of wanted.keys()) write("untraced", { path: file });
}

const hasGivenUp = () => Boolean(process.env.NODE_V8_COVERAGE) || existsSync(GIVEN_UP);

function start() {
  if (session || !wanted.size || existsSync(GIVEN_UP)) return;
  try {
    if (hasGivenUp() || process.execArgv.includes("--experimental-test-coverage")) return giveUp();
    if (process.execArgv.includes("--test")) return; // it only starts the tests, and has no inspector
    session = new (require("inspector").Session)();
    session.connect();
    ask("Profiler.enable");
    ask("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
    process.on("exit", flush);
  } catch {
    giveUp();
  }
}

/** From here on, a statement that has not run is known not to. */
function runnerStarted() {
  for (const file of wanted.keys()) write("ran", { path: file, lines: [] });
}

function fileOf(url) {
  return url.startsWith("file:") ? fileURLToPath(url) : url.replace(/\?.*/, "");
}

function flush() {
  if (!session) return;
  try {
    if (hasGivenUp()) return giveUp();
    const scripts = ask("Profiler.takePreciseCoverage").result.filter(({ url }) => {
      const file = fileOf(url);
      return stems.has(stem(file)) && file.startsWith(report.plan.root) && !file.includes("/node_modules/");
    });
    if (!scripts.length) return;
    ask("Debugger.enable");
    const texts = scripts.map(({ scriptId }) => ask("Debugger.getScriptSource", { scriptId }).scriptSource);
    ask("Debugger.disable");
    scripts.forEach((script, index) => record(script, texts[index]));
  } catch {
    giveUp();
  }
}

function record(script, text) {
  const loaded = fileOf(script.url);
  const ranges = script.functions.flatMap((each) => each.ranges);
  const starts = [WRAPPER.exec(text)?.[0].length ?? 0];
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) starts.push(at + 1);
  const map = sourceMap(loaded, text);
  for (const [file, points] of wanted) {
    if (stem(file) !== stem(loaded)) continue;
    const source = map?.sources.findIndex((each) => isSourceOf(each, file, loaded)) ?? -1;
    if (source >= 0) {
      const places = placesOf(map.mappings, source, starts);
      const ran = points.filter((point) => offsetsOf(point, places).some((offset) => didRun(ranges, offset)));
      write("ran", { path: file, lines: ran.map(([line]) => line) });
    } else if (file === loaded && isAsWritten(file, text.length - starts[0])) {
      const ran = points.filter(([line, column]) => didRun(ranges, starts[line - 1] + column));
      write("ran", { path: file, lines: ran.map(([line]) => line) });
    } else if (file === loaded || (!map && path.extname(file) !== path.extname(loaded))) {
      write("untraced", { path: file }); // compiled, with no map that leads back
    }
  }
}

function isAsWritten(file, length) {
  const added = length - readFileSync(file, "utf8").length;
  return added >= -1 && added <= LONGEST_TRAILER; // less a byte order mark
}

function sourceMap(file, text) {
  const url = [...text.matchAll(/^\/\/# sourceMappingURL=(\S+)/gm)].pop()?.[1];
  if (!url) return null;
  if (url.startsWith("data:")) return parse(Buffer.from(url.slice(url.indexOf(",") + 1), "base64").toString());
  const beside = path.resolve(path.dirname(file), url);
  return existsSync(beside) ? parse(readFileSync(beside, "utf8")) : null;
}

function isSourceOf(source, file, loaded) {
  const named = fileOf(source ?? "");
  return file === loaded ? path.basename(named) === path.basename(file) : path.resolve(path.dirname(loaded), named) === file;
}

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/** The numbers of one segment of a source map, which are written as base-64 VLQs. */
function numbers(segment) {
  const found = [];
  let [value, shift] = [0, 0];
  for (const character of segment) {
    const digit = DIGITS.indexOf(character);
    value += (digit & 31) << shift;
    shift += 5;
    if (digit < 32) {
      found.push(value & 1 ? -(value >>> 1) : value >>> 1);
      [value, shift] = [0, 0];
    }
  }
  return found;
}

/** By line of one source: each column that the map knows, with its offset in the script. */
function placesOf(mappings, wantedSource, starts) {
  const places = new Map();
  let [source, line, column] = [0, 1, 0];
  mappings.split(";").forEach((segments, index) => {
    let offset = starts[index];
    for (const steps of segments.split(",").filter(Boolean).map(numbers)) {
      offset += steps[0];
      if (steps.length < 4) continue;
      [source, line, column] = [source + steps[1], line + steps[2], column + steps[3]];
      if (source !== wantedSource) continue;
      if (!places.has(line)) places.set(line, []);
      places.get(line).push({ column, offset });
    }
  });
  return places;
}

/** Where the statement starts in the script. A compiler may have made several things of it. */
function offsetsOf([line, column], places) {
  const later = (places.get(line) ?? []).filter((place) => place.column >= column);
  const nearest = Math.min(...later.map((place) => place.column));
  return later.filter((place) => place.column === nearest).map((place) => place.offset);
}

/** The narrowest range around a place has its count. */
function didRun(ranges, offset) {
  const width = (range) => range.endOffset - range.startOffset;
  let narrowest;
  for (const range of ranges) {
    const isAround = range.startOffset <= offset && offset < range.endOffset;
    if (isAround && (!narrowest || width(range) <= width(narrowest))) narrowest = range;
  }
  return narrowest?.count > 0;
}

/** Trace the Node programs that tests start. Each takes the hook out of its environment again. */
function followChildren() {
  const children = require("child_process");
  const isDue = (words) => report.insideRunner() && /\b(node|tsx|npx)\b|\.[cm]?[jt]s\b/.test(words.join(" "));
  const hooked = (env) => ({
    ...env,
    NODE_OPTIONS: [PRELOAD, env.NODE_OPTIONS].filter(Boolean).join(" "),
    [report.INSIDE]: report.FOLDER,
  });
  const spawn = children.ChildProcess.prototype.spawn;
  children.ChildProcess.prototype.spawn = function (options) {
    if (Array.isArray(options?.envPairs) && isDue(options.args ?? [])) {
      const env = Object.fromEntries(options.envPairs.map((pair) => pair.split(/=(.*)/s, 2)));
      options.envPairs = Object.entries(hooked(env)).map((pair) => pair.join("="));
    }
    return spawn.apply(this, arguments);
  };
  for (const name of ["spawnSync", "execSync", "execFileSync"]) {
    const run = children[name];
    children[name] = function (command, ...more) {
      const words = more.filter(Array.isArray);
      if (!isDue([command, ...words.flat()])) return run.apply(this, arguments);
      const options = more.find((each) => each && !Array.isArray(each));
      return run.call(this, command, ...words, { ...options, env: hooked(options?.env ?? process.env) });
    };
  }
}

function attach() {
  if (!wanted.size) return;
  if (report.insideRunner()) report.hideHooks();
  followChildren();
  start();
}

module.exports = { attach, flush, giveUp, isWanted: wanted.size > 0, runnerStarted, start };
