import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { Worker } from "node:worker_threads";
import * as jostle from "jostle2d";
import { grounded, near, circle } from "./support.js";

const SOURCE = path.join(import.meta.dirname, "..");
const INSTALLED = path.join(SOURCE, "node_modules/jostle2d");

const programsOf = (file) => [...fs.readFileSync(file, "utf8").matchAll(/```js\n(.*?)```/gs)].map((match) => match[1]);
const node = (...words) => execFileSync(process.execPath, words, { cwd: SOURCE, encoding: "utf8" });

test("the README's first program runs as it stands", () => {
  const [program] = programsOf(path.join(INSTALLED, "README.md"));
  assert.match(node("--input-type=module", "--eval", program), /rests 0\.50 m up/);
});

test("so do those of the manual that need no page", () => {
  const pages = ["javascript", "from-p2", "from-matter"].map((page) => path.join(SOURCE, `../../docs/${page}.md`));
  const programs = pages.flatMap(programsOf).filter((program) => !program.includes("document."));
  assert.ok(programs.length >= 6);
  for (const program of programs) node("--input-type=module", "--eval", program);
});

test("a worker gets a message that is sent before it has loaded", async () => {
  const program = `import { World } from "${import.meta.resolve("jostle2d")}";
    import { parentPort } from "node:worker_threads";
    parentPort.once("message", (dt) => parentPort.postMessage(new World({ dt }).advance(1)));`;
  const worker = new Worker(new URL(`data:text/javascript,${encodeURIComponent(program)}`));
  worker.postMessage(0.25);
  assert.deepEqual(await once(worker, "message"), [4]);
});

test("the types declare exactly the members that the classes have", () => {
  const lines = [
    "World",
    "Body",
    "Shape",
    "Constraint",
    "Character",
    "Vehicle",
    "Field",
    "Particles",
    "Point",
    "Link",
    "Area",
    "Emitter",
    "Drain",
  ].map((name) => {
    const own = Object.getOwnPropertyNames(jostle[name].prototype).filter((key) => key !== "constructor");
    const keys = name === "World" ? own : [...own, "id", "name", "data"];
    // A record must have every key, and a literal no other.
    return `export const of${name}: Record<keyof jostle.${name}, 0> = { ${keys.map((key) => `${key}: 0`).join(", ")} };`;
  });
  const file = path.join(SOURCE, "node_modules/.members.mts");
  fs.writeFileSync(
    file,
    ['import type * as jostle from "jostle2d";', 'export { View } from "jostle2d/canvas";', ...lines].join("\n"),
  );
  const flags = "--ignoreConfig --noEmit --strict --module nodenext --target es2022".split(" ");
  assert.equal(node("node_modules/typescript/bin/tsc", ...flags, file, path.join(SOURCE, "test/usage.ts")), "");
});

test("figures show each body where it is drawn", () => {
  const world = grounded();
  const ball = world.addBody({ position: [1, 2], shape: circle(0.5) });
  const figures = world.figures({ min: [-5, -5], max: [5, 5] }, { layers: ["shapes", "centers"] });
  const disc = figures.find((figure) => figure.form === "circle");
  near(disc.numbers, [1, 2, 0.5]);
  assert.deepEqual([disc.body, disc.subject, disc.color], [ball, "dynamic", "#ffb25c"]);
  assert.deepEqual(new Set(figures.map((figure) => figure.subject)), new Set(["static", "dynamic", "center"]));
});
