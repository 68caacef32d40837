import assert from "node:assert/strict";
import { test } from "node:test";
import { World } from "jostle2d";
import { box, circle, grounded, run, weightless } from "./support.js";

test("a mistake throws an Error that names it, and changes nothing", () => {
  const world = grounded();
  const ball = world.addBody({ name: "ball", position: [0, 3], shape: circle(1) });
  const gone = world.addBody({ name: "gone", shape: circle(1) });
  const hinge = world.addConstraint({ type: "revolute", bodyB: ball });
  const [system, otherSystem] = [world.addParticles(), world.addParticles()];
  const [point, stranger] = [system, otherSystem].map((either) => either.addPoint({ position: [9, 9] }));
  const alien = weightless().addBody({ shape: circle(1) });
  gone.remove();
  const mistakes = [
    [() => new World({ gravty: [0, 1] }), /new World: gravty is not an option here; those are .*gravity/],
    [() => new World({ solver: "fast" }), /solver must be one of auto, soft, direct, spook, not "fast"/],
    [() => new World({ dt: 0 }), /dt|step/],
    [() => world.addBody({ shape: circle(1), postion: [0, 0] }), /world.addBody: postion is not an option/],
    [() => world.addBody({ shapes: [circle(1), circle("2")] }), /shapes\[1\].radius must be a number, not "2"/],
    [() => world.addBody({ shape: { type: "circle", raduis: 1 } }), /shape.radius is missing; the options have raduis/],
    [() => world.addBody({ shape: circle(-1) }), /radius must be/],
    [() => world.addBody({ shape: circle(1, { frction: 1 }) }), /shape.frction is not an option/],
    [() => world.addBody({ shape: { type: "sphere" } }), /shape.type must be one of box, .*not "sphere"/],
    [
      () => world.addBody({ shape: circle(1), position: [1, 2, 3] }),
      /position must be \[x, y\] or { x, y }, not \[1, 2, 3\]/,
    ],
    [() => world.addBody({ shape: circle(1), position: [NaN, 0] }), /position/],
    [() => world.addBody({ shape: { type: "plane" } }), /a plane must be on a static/],
    [
      () => world.addBody({ type: "static", shape: { type: "grid", cells: ["#", "##"], cellSize: [1, 1] } }),
      /cells must be rows/,
    ],
    [() => world.addBody(5), /must be an object of options, not 5/],
    [() => world.addConstraint({ type: "revolute", bodyB: ball, limit: [0, 1] }), /limit is not an option/],
    [() => world.addConstraint({ type: "revolute", bodyB: ball, motor: { speed: 1 } }), /motor.maxForce is missing/],
    [() => world.addConstraint({ type: "lock", bodyA: gone, bodyB: ball }), /body\("gone"\) has been removed/],
    [() => world.addConstraint({ type: "lock", bodyB: alien }), /bodyB belongs to another world/],
    [() => world.addConstraint({ type: "lock", bodyB: hinge }), /bodyB must be a Body, not a Constraint/],
    [() => world.addCharacter({ width: 1, height: 2, maxSlop: 1 }), /maxSlop is not an option/],
    [() => world.addField({ type: "wind", velocity: [1, 0], drag: 1 }), /drag is not an option/],
    [() => world.addRagdoll({ position: [0, 0], height: 2, densty: 1 }), /densty is not an option/],
    [() => world.addStack({ body: { shape: box(1, 1) }, rows: 1.5, columns: 1 }), /rows must be a whole number/],
    [() => world.addStack({ body: { shape: box(1, 1) }, rows: 1e9, columns: 1e9 }), /must/],
    [() => system.addCloth({ from: [0, 0], to: [1, 1], rows: 1e5, columns: 1e5 }), /must/],
    [() => system.addLink(point, stranger), /b belongs to another system/],
    [() => (ball.mass = -1), /body\("ball"\).mass: mass must/],
    [() => (ball.angle = "up"), /body\("ball"\).angle: the value must be a number, not "up"/],
    [() => (ball.velocty = [1, 0]), /velocty/],
    [() => (ball.asleep = true), /asleep/],
    [() => (world.gravty = [1, 0]), /gravty/],
    [() => ball.applyForce(1, 2), /force must be \[x, y\]/],
    [() => gone.position, /body\("gone"\).position: no such body: it was removed/],
    [() => (hinge.stiffness = 1), /stiffness: a constraint of the type revolute has none/],
    [() => (hinge.limits = [2, 1]), /limits/],
    [() => world.on("begincontact", () => {}), /must be one of .*beginContact.*not "begincontact"/],
    [() => world.on("beginContact"), /must be a function/],
    [() => world.step(1 / 60), /use world.advance/],
    [() => world.advance(), /must be a number of seconds/],
    [() => world.advance(NaN), /frame time/],
    [() => world.restore(weightless().snapshot()), /a snapshot of this world/],
    [() => World.load(new Uint8Array(9)), /World.load: /],
    [() => World.fromScene('{"bodis": []}'), /line 1.*unknown key "bodis"/],
  ];
  const before = [world.stateHash(), world.stats];
  for (const [mistake, message] of mistakes) {
    assert.throws(
      mistake,
      (thrown) => thrown instanceof Error && (assert.match(thrown.message, message), true),
      `${mistake}`,
    );
    assert.deepEqual([world.stateHash(), world.stats], before, `${mistake}`);
  }
  run(world, 10);
  assert.deepEqual([world.steps, gone.remove()], [10, false]);
});

test("what a caller's own getter throws comes through, and the world goes on", () => {
  const [world, boom] = [weightless(), new Error("boom")];
  const hostile = {
    get x() {
      throw boom;
    },
  };
  for (let count = 0; count < 5000; count++) {
    assert.throws(
      () => world.addBody({ shape: circle(1), position: hostile }),
      (thrown) => thrown === boom,
    );
  }
  assert.ok(world.addBody({ shape: circle(1) }).exists);
});

test("no value given to any member does more than throw a plain Error", () => {
  const world = grounded();
  const body = world.addBody({ shape: circle(1) });
  const system = world.addParticles();
  const [point, other] = system.addRope({ from: [0, 5], to: [1, 5], links: 1 });
  const things = [
    system.links()[0],
    point,
    system,
    world.addCharacter({ width: 1, height: 2 }),
    world.addField({ type: "wind", velocity: [1, 0] }),
    world.addConstraint({ type: "distance", bodyB: body, anchorA: [0, 3] }),
    world.addVehicle({ chassis: body }),
    body.shapes[0],
    body,
    world,
  ];
  const values = [
    undefined,
    null,
    NaN,
    -1,
    0,
    2 ** 32,
    -Infinity,
    "",
    true,
    [],
    [0, 0],
    [1e39, NaN],
    {},
    () => {},
    Symbol("odd"),
    1n,
    body,
    other,
  ];
  const start = world.snapshot();
  for (const thing of things) {
    for (const [name, member] of Object.entries(Object.getOwnPropertyDescriptors(Object.getPrototypeOf(thing)))) {
      for (const value of name === "constructor" ? [] : values) {
        try {
          (member.set ?? member.value)?.call(thing, value, value, value);
          world.step();
        } catch (thrown) {
          assert.equal(thrown.constructor, Error, `${name}: ${thrown.stack}`);
        }
        world.restore(start);
      }
    }
  }
  assert.ok(things.slice(0, -1).every((thing) => thing.exists));
});
