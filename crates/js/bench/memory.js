// Makes and drops a million bodies in three ways, and shows the memory as it goes.

import { execFileSync } from "node:child_process";
import { setImmediate } from "node:timers/promises";
import { World } from "jostle2d";

const BODIES = 1_000_000;
const BATCH = 100;

function fill(world) {
  const add = (_, index) =>
    world.addBody({ position: [index, 0], shape: { type: "circle", radius: 0.6 }, data: { index } });
  const bodies = Array.from({ length: BATCH }, add);
  world.step();
  return bodies;
}

const kept = new World();
kept.on("endContact", () => {});

const WAYS = {
  "Removed from one world": () => fill(kept).forEach((body) => body.remove()),
  "Dropped with their worlds, between tasks": () => setImmediate(void fill(new World())),
  "Dropped with their worlds, in one loop": () => void fill(new World()),
};

const way = process.argv[2];
if (way) {
  const megabytes = [];
  for (let made = BATCH; made <= BODIES; made += BATCH) {
    const waiting = WAYS[way]();
    if (waiting) await waiting;
    if (made % (BODIES / 5) === 0) {
      globalThis.gc();
      const { heapUsed, external } = process.memoryUsage();
      megabytes.push(Math.round((heapUsed + external) / 1e6));
    }
  }
  console.log(`| ${way} | ${megabytes.join(" | ")} |`);
} else {
  console.log(
    "| MB after so many bodies | 200,000 | 400,000 | 600,000 | 800,000 | 1,000,000 |\n| --- | --- | --- | --- | --- | --- |",
  );
  for (const name of Object.keys(WAYS))
    execFileSync(process.execPath, ["--expose-gc", import.meta.filename, name], { stdio: "inherit" });
}
