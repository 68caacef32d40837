import assert from "node:assert/strict";
import { World } from "jostle2d";

export const GRAVITY = 10;

export const circle = (radius, more) => ({ type: "circle", radius, ...more });
export const box = (width, height, more) => ({ type: "box", width, height, ...more });

export const weightless = (options) => new World({ gravity: [0, 0], ...options });
export const openAir = (options) => new World({ gravity: [0, -GRAVITY], ...options });

/** A world with a plane at y = 0, whose body is named "ground". */
export function grounded(options) {
  const world = openAir(options);
  world.addBody({ name: "ground", type: "static", shape: { type: "plane" } });
  return world;
}

export function run(world, steps) {
  for (let step = 0; step < steps; step++) world.step();
}

/** For numbers, and for lists of them. */
export function near(found, expected, tolerance = 1e-4) {
  const [ours, theirs] = [found, expected].map((value) => (typeof value === "number" ? [value] : [...value]));
  const isNear =
    ours.length === theirs.length && ours.every((value, index) => Math.abs(value - theirs[index]) <= tolerance);
  assert.ok(isNear, `found ${ours}, expected ${theirs} ± ${tolerance}`);
}

/** The events of one kind, as they come. */
export function record(world, event) {
  const seen = [];
  world.on(event, (details) => void seen.push(details));
  return seen;
}
