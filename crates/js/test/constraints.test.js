import assert from "node:assert/strict";
import { test } from "node:test";
import { box, circle, GRAVITY, grounded, near, openAir, record, run, weightless } from "./support.js";

const weight = (world, position, mass = 2) => world.addBody({ position, mass, shape: circle(0.1) });

test("each kind of joint bears a weight", () => {
  const kinds = [
    { type: "revolute", anchor: [0, 0] },
    { type: "revolute", localAnchorA: [0, 0] },
    { type: "lock" },
    { type: "distance" },
    { type: "distance", limits: [0, 1] },
    { type: "cable" },
    { type: "prismatic", axis: [1, 0] },
    { type: "wheel", localAxis: [1, 0] },
  ];
  for (const kind of kinds) {
    const world = openAir();
    const joint = world.addConstraint({ ...kind, bodyB: weight(world, [0, -1]) });
    run(world, 60);
    near(joint.bodyB.position, [0, -1], 2e-3);
    near(joint.force, [0, 2 * GRAVITY], 0.05);
    assert.deepEqual([joint.type, joint.bodyA, world.constraints], [kind.type, null, [joint]]);
  }
});

test("springs obey Hooke's law", () => {
  const world = openAir({ allowSleep: false });
  const spring = world.addConstraint({ type: "spring", bodyB: weight(world, [0, -1]), stiffness: 100, damping: 20 });
  const coil = world.addConstraint({
    type: "rotationalSpring",
    bodyB: weight(world, [5, 0]),
    stiffness: 4,
    damping: 0.4,
  });
  world.on("beforeStep", () => coil.bodyB.applyTorque(1));
  run(world, 180);
  near([spring.bodyB.position.y, coil.angle], [-1.2, 0.25], 2e-3);
  spring.stiffness = 50;
  spring.restLength = 2;
  run(world, 240);
  near(spring.bodyB.position.y, -2.4, 2e-3);
});

test("a motor drives a gear up to a limit, and can be replaced", () => {
  const world = weightless();
  const [first, second] = [0, 3].map((x) => world.addBody({ position: [x, 0], shape: circle(1) }));
  const hinge = world.addConstraint({
    type: "revolute",
    bodyB: first,
    limits: [-1, 2],
    motor: { speed: 1, maxForce: 1000 },
  });
  world.addConstraint({ type: "gear", bodyA: first, bodyB: second, ratio: -2 });
  run(world, 180);
  near([hinge.angle, second.angle], [2, -4], 0.03);
  hinge.motor = { ...hinge.motor, speed: 5, target: 0.5 };
  run(world, 120);
  near(hinge.angle, 0.5, 0.01);
  assert.deepEqual([hinge.limits, hinge.stiffness], [[-1, 2], undefined]);
});

test("Atwood's machine accelerates by the difference of its masses", () => {
  const world = openAir();
  const [bodyA, bodyB] = [weight(world, [0, 0], 1), weight(world, [1, 0], 3)];
  world.addConstraint({ type: "pulley", bodyA, bodyB, groundAnchorA: [0, 9], groundAnchorB: [1, 9] });
  run(world, 60);
  near(bodyB.velocity.y, -GRAVITY / 2, 0.02);
});

test("an overloaded joint breaks, and its event has its data", () => {
  const world = openAir();
  const rope = world.addConstraint({ type: "distance", bodyB: weight(world, [0, -1]), breakForce: 21, data: "rope" });
  const broken = record(world, "constraintBroken");
  run(world, 30);
  rope.bodyB.mass = 2.2;
  run(world, 30);
  assert.deepEqual(
    [broken.map((event) => event.constraint.data), rope.exists, world.constraints],
    [["rope"], false, []],
  );
});

test("a grabbed body follows the pointer", () => {
  const world = grounded();
  const crate = world.addBody({ position: [0, 0.5], shape: box(1, 1) });
  assert.equal(world.grab([5, 5]), null);
  const grip = world.grab([0, 0.5]);
  grip.target = [3, 4];
  run(world, 120);
  near(crate.position, [3, 4], 0.02);
  grip.remove();
  run(world, 120);
  near(crate.position.y, 0.5, 0.01);
});

test("assemblies are groups, which can be moved and copied", () => {
  const world = grounded();
  const counts = [
    world.addStack({ body: { shape: box(1, 1), data: "brick" }, columns: 2, rows: 3, position: [-20, 0] }),
    world.addPyramid({ body: { shape: box(1, 1) }, rows: 4, position: [-30, 0] }),
    world.addChain({ from: [-40, 9], to: [-35, 9], links: 5 }),
    world.addBridge({ from: [-50, 9], to: [-45, 9], planks: 4, density: 2 }),
    world.addMesh({ position: [-60, 9], columns: 3, rows: 3, spacing: 1, pinTop: true }),
    world.addCradle({ position: [-70, 9], balls: 5, radius: 0.2, length: 2 }),
  ].map((group) => group.bodies.length);
  assert.deepEqual([counts, world.bodies[1].data], [[6, 10, 5, 4, 9, 5], "brick"]);

  const doll = world.addRagdoll({ position: [0, 0], height: 2 });
  const start = doll.bodies[0].position;
  world.scaleGroup(doll, 2, [0, 0]);
  world.rotateGroup(doll, Math.PI, [0, 0]);
  world.translateGroup(doll, [-80, 9]);
  near(world.copyGroup(doll, { position: [-10, 0] }).bodies[0].position, [-90 - 2 * start.x, 9 - 2 * start.y]);

  const car = world.addCar({ position: [0, 0], length: 4, wheelRadius: 0.5 });
  for (const wheel of car.constraints) wheel.motor = { speed: -6, maxForce: 5 };
  run(world, 240);
  near(car.bodies[0].velocity.x, 3, 0.05);
});
