// Times a pyramid in each engine, each in a process of its own, and weighs what a first sketch downloads.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { gzipSync } from "node:zlib";
import { ENGINES } from "./engines.js";

const ROWS = 50;

/** Frames before the clock starts, and in each of several laps, of which the fastest counts. */
const WARM_UP = 120;
const LAP = 60;
const LAPS = 5;

async function time(name) {
  const places = [];
  for (let row = 0; row < ROWS; row++) {
    for (let column = row; column < ROWS; column++) places.push([column - (row + ROWS) / 2, row + 0.5]);
  }
  const frame = await ENGINES[name](places);
  const lap = (frames) => {
    const start = performance.now();
    for (let count = 0; count < frames; count++) frame();
    return (performance.now() - start) / frames;
  };
  lap(WARM_UP);
  const milliseconds = Math.min(...Array.from({ length: LAPS }, () => lap(LAP)));
  return { milliseconds, sunk: places.at(-1)[1] - frame()[3 * places.length - 2] };
}

if (process.argv[2]) {
  console.log(JSON.stringify(await time(process.argv[2])));
  // One of them keeps threads.
  process.exit();
}
const rows = Object.keys(ENGINES).map((name) => {
  const output = execFileSync(process.execPath, [import.meta.filename, name], { encoding: "utf8" });
  return { name, ...JSON.parse(output.trim().split("\n").at(-1)) };
});
console.log("| | ms a step, with all poses read | Times ours | The top box has sunk by |\n| --- | --- | --- | --- |");
for (const { name, milliseconds, sunk } of rows) {
  console.log(
    `| ${name} | ${milliseconds.toFixed(2)} | ${(milliseconds / rows[0].milliseconds).toFixed(1)} | ${sunk.toFixed(2)} m |`,
  );
}
const size = (name) => gzipSync(fs.readFileSync(new URL(import.meta.resolve(name)))).length;
console.log(
  `\nA first sketch downloads ${Math.round((size("jostle2d") + size("jostle2d/canvas")) / 1000)} KB, gzipped.`,
);
