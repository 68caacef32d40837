import assert from "node:assert/strict";
import { test } from "node:test";
import { box, circle, grounded, near, record, run, weightless } from "./support.js";

const drop = (world, more) => world.addBody({ position: [0, 5.5], mass: 2, shape: circle(0.5), ...more });

test("a landing is reported with its speed, and then its sleep", () => {
  const world = grounded();
  const ball = drop(world);
  const [begins, impacts, sleeps] = ["beginContact", "impact", "sleep"].map((event) => record(world, event));
  run(world, 180);
  assert.deepEqual(new Set([begins[0].bodyA, begins[0].bodyB]), new Set([ball, world.body("ground")]));
  near([impacts[0].speed, impacts[0].impulse], [10, 20], 0.5);
  assert.deepEqual([begins.length, sleeps], [1, [{ body: ball }]]);
});

test("a sensor reports what passes through it", () => {
  const world = grounded();
  const gate = world.addBody({ type: "static", position: [0, 3], shape: box(2, 1, { sensor: true, name: "gate" }) });
  const ball = drop(world);
  const seen = [];
  world.on("beginSensor", ({ shapeA, bodyB }) => seen.push(shapeA.name, bodyB, gate.shapes[0].overlaps().length));
  world.on("endSensor", () => seen.push("gone"));
  run(world, 90);
  assert.deepEqual(seen, ["gate", ball, 1, "gone"]);
});

test("a listener may edit the world, between the steps of one frame", () => {
  const world = grounded();
  const egg = drop(world, { position: [0, 0.51], velocity: [0, -5], data: "egg" });
  let chick;
  world.on("beginContact", () => {
    if (egg.remove())
      chick = world.addBody({ position: [0, 9], gravityScale: 0, velocity: [60, 0], shape: circle(0.1) });
  });
  const ends = record(world, "endContact");
  assert.equal(world.advance(5 / 60), 5);
  near(chick.position.x, 4);
  assert.ok([ends[0].bodyA.data, ends[0].bodyB.data].includes("egg"));
});

test("after a listener throws, the others are called and the world goes on as it would have", () => {
  const [world, twin] = [grounded(), grounded()];
  [world, twin].forEach((either) => drop(either));
  const boom = new Error("boom");
  const stop = world.on("afterStep", () => {
    throw boom;
  });
  const steps = record(world, "afterStep");
  assert.throws(
    () => world.advance(3 / 60),
    (thrown) => thrown === boom,
  );
  stop();
  run(world, 99);
  run(twin, 102);
  assert.deepEqual([steps.length, world.stateHash()], [102, twin.stateHash()]);
});

test("a listener may step another world, but not its own", () => {
  const [world, other] = [weightless(), grounded()];
  const ball = drop(other);
  const falls = record(other, "beginContact");
  world.on("beforeStep", () => other.step());
  run(world, 90);
  assert.ok([falls[0].bodyA, falls[0].bodyB].includes(ball));
  world.on("beforeStep", () => world.step());
  assert.throws(() => world.step(), /a listener cannot step/);
  assert.equal(world.steps, 91);
});

test("hooks veto pairs and edit contacts", () => {
  const world = grounded();
  const [ghost, rubber] = ["ghost", "rubber"].map((name, x) =>
    drop(world, { name, position: [3 * x, 5.5], shape: circle(0.5, { hooked: true }) }),
  );
  world.on("filterPair", ({ bodyA, bodyB }) => bodyA !== ghost && bodyB !== ghost);
  world.on("preSolve", () => ({ restitution: 1 }));
  run(world, 120);
  assert.ok(ghost.position.y < -9);
  near(rubber.position.y, 5.5, 0.1);
  world.on("preSolve", ({ bodyA }) => bodyA.position);
  assert.throws(() => run(world, 90), /in the middle of a step/);
  assert.ok(rubber.exists);
});

test("what was removed long before a step still has its data in that step's events", () => {
  const world = grounded();
  const crate = world.addBody({ position: [0, 0.5], shape: box(1, 1), data: "crate" });
  run(world, 5);
  const ends = record(world, "endContact");
  crate.remove();
  for (let count = 0; count < 2000; count++) drop(world).remove();
  world.step();
  assert.ok([ends[0].bodyA, ends[0].bodyB].includes(crate));
});
