import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { World } from "jostle2d";
import { box, circle, grounded, record, run } from "./support.js";

const SCENES = path.join(import.meta.dirname, "../../demos/scenes");

function heap() {
  const world = grounded();
  world.addPyramid({ body: { shape: box(1, 1) }, rows: 6 });
  world.addBody({ name: "ball", position: [-9, 2], velocity: [20, 0], mass: 30, shape: circle(0.5), data: "mine" });
  return world;
}

test("a restore goes back bit for bit, and brings back the objects of its time", () => {
  const world = heap();
  run(world, 20);
  const [ball, snapshot] = [world.body("ball"), world.snapshot()];
  const [shape] = ball.shapes;
  run(world, 40);
  const hash = world.stateHash();
  const abandoned = world.addBody({ shape: circle(1), data: "abandoned" });
  const later = world.snapshot();
  ball.remove();

  world.restore(snapshot);
  assert.deepEqual([ball.exists, world.body("ball"), ball.shapes, abandoned.exists], [true, ball, [shape], false]);
  run(world, 40);
  assert.equal(world.stateHash(), hash);
  const successor = world.addBody({ shape: circle(1) });
  assert.deepEqual([successor.id, successor.data, abandoned.exists], [abandoned.id, undefined, false]);

  world.restore(later);
  assert.deepEqual([abandoned.exists, successor.exists, world.snapshot(snapshot)], [true, false, snapshot]);
  run(world, 5);
  world.restore(snapshot);
  assert.equal(world.steps, 60);
});

test("a saved world goes on bit for bit, with the same ids", () => {
  const world = heap();
  run(world, 30);
  const opened = World.load(world.save());
  [world, opened].forEach((either) => run(either, 60));
  assert.equal(opened.stateHash(), world.stateHash());
  assert.deepEqual(opened.body(world.body("ball").id).position, world.body("ball").position);
});

test("a world that was put away to make room goes on bit for bit", () => {
  const [world, twin] = [heap(), heap()];
  [world, twin].forEach((either) => run(either, 30));
  const snapshot = world.snapshot();
  run(twin, 30);
  const hash = twin.stateHash();
  // Some hundred megabytes, with no chance for a finalizer to run.
  const large = grounded();
  large.addBody({ type: "static", shape: { type: "heightfield", heights: new Float32Array(20_000), elementWidth: 1 } });
  for (let count = 0; count < 80; count++) large.snapshot();
  for (let lap = 0; lap < 2; lap++) {
    run(world, 30);
    assert.deepEqual([world.stateHash(), world.body("ball").data], [hash, "mine"]);
    world.restore(snapshot);
  }
});

test("a scene's actions take place in `advance` too, and are rolled back", () => {
  const ball = { name: "ball", mass: 1, position: [0, 0.5], shapes: [{ type: "circle", radius: 0.5 }] };
  const actions = [
    { step: 2, do: "add_body", body: ball },
    { step: 6, do: "remove_body", body: "ball" },
  ];
  const world = World.fromScene(
    `\uFEFF${JSON.stringify({ bodies: [{ name: "floor", shapes: [{ type: "plane" }] }], actions })}`,
  );
  const [start, ends] = [world.snapshot(), record(world, "endContact")];
  for (let lap = 0; lap < 2; lap++) {
    world.advance(4 / 60);
    assert.deepEqual(
      world.bodies.map((body) => body.name),
      ["floor", "ball"],
    );
    world.advance(4 / 60);
    assert.deepEqual([ends[lap].bodyA.name, ends[lap].bodyB.name].toSorted(), ["ball", "floor"]);
    world.restore(start);
  }
});

test("every bundled scene has the hash that the `jostle` command prints", () => {
  const files = fs.readdirSync(SCENES).map((name) => path.join(SCENES, name));
  assert.ok(files.length > 20);
  for (const file of files) {
    const printed = execFileSync(process.env.JOSTLE ?? "jostle", ["run", file, "--steps", "90"], { encoding: "utf8" });
    const world = World.fromScene(fs.readFileSync(file, "utf8"));
    run(world, 90);
    assert.equal(world.stateHash(), /hash +(\w{16})/.exec(printed)[1], file);
  }
});
