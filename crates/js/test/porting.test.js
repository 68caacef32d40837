// The mappings of docs/from-p2.md and docs/from-matter.md, against the libraries themselves.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { World } from "jostle2d";
import Matter from "matter-js";
import * as p2 from "p2-es";
import { box, circle, near, run, weightless } from "./support.js";

describe("p2-es", () => {
  /** Both worlds, a way to add a body to each, and a way to step both. */
  function pair(gravity = [0, 0]) {
    const [theirs, ours] = [new p2.World({ gravity }), new World({ gravity })];
    const add = (options, shape, ourShape, more) => {
      const body = new p2.Body({ damping: 0, angularDamping: 0, ...options });
      body.addShape(shape);
      theirs.addBody(body);
      const { mass, position, velocity, angle } = options;
      return [
        body,
        ours.addBody({ type: mass ? "dynamic" : "static", mass, position, velocity, angle, shape: ourShape, ...more }),
      ];
    };
    const ball = (options, more) => add({ mass: 1, ...options }, new p2.Circle({ radius: 0.5 }), circle(0.5), more);
    const step = (steps) => {
      for (let count = 0; count < steps; count++) theirs.step(1 / 60);
      run(ours, steps);
    };
    return { theirs, ours, add, ball, step };
  }

  test("damping is a rate of −ln(1 − damping)", () => {
    const { ball, step } = pair();
    const [their, our] = ball({ velocity: [10, 0], damping: 0.4 }, { linearDamping: -Math.log(1 - 0.4) });
    step(90);
    near(our.velocity, their.velocity, 0.01);
  });

  test("an impulse at an offset is one at a point of the world", () => {
    const { ball } = pair();
    const [their, our] = ball({ position: [3, 4] });
    their.applyImpulse([0, 2], [0.5, 0]);
    our.applyImpulse([0, 2], [3.5, 4]);
    near([...our.velocity, our.angularVelocity], [...their.velocity, their.angularVelocity]);
  });

  test("a hinge's motor has the other sign, and its limits count with a zero angle of 0", () => {
    const { theirs, ours, ball, step } = pair();
    const [[theirA, bodyA], [theirB, bodyB]] = [ball({ mass: undefined }), ball({ angle: 0.5 })];
    const hinge = new p2.RevoluteConstraint(theirA, theirB, { worldPivot: [0, 0], collideConnected: false });
    Object.assign(hinge, { motorEnabled: true, motorSpeed: 1, motorMaxForce: 1 });
    hinge.setLimits(-1, 1);
    theirs.addConstraint(hinge);
    ours.addConstraint({
      type: "revolute",
      bodyA,
      bodyB,
      anchor: [0, 0],
      zeroAngle: 0,
      limits: [-1, 1],
      motor: { speed: -1, maxForce: 1 },
    });
    for (const steps of [45, 120]) {
      step(steps);
      near(bodyB.angle, theirB.angle, 0.05);
    }
  });

  test("a slider's motor has the same sign, and its limits count from anchor A", () => {
    const { theirs, ours, ball, step } = pair();
    const [[theirA, bodyA], [theirB, bodyB]] = [ball({ mass: undefined }), ball({ position: [2, 0] })];
    const slider = new p2.PrismaticConstraint(theirA, theirB, { localAxisA: [1, 0], lowerLimit: 0, upperLimit: 3 });
    slider.enableMotor();
    slider.motorSpeed = 1;
    slider.motorEquation.maxForce = 10;
    theirs.addConstraint(slider);
    const anchors = { localAnchorA: [0, 0], localAnchorB: [0, 0], localAxis: [1, 0], zeroAtAnchor: true, zeroAngle: 0 };
    ours.addConstraint({
      type: "prismatic",
      bodyA,
      bodyB,
      ...anchors,
      limits: [0, 3],
      motor: { speed: 1, maxForce: 10 },
    });
    step(120);
    near(bodyB.position, theirB.position, 0.05);
  });

  test("gears, rods and springs carry over", () => {
    const { theirs, ours, ball, step } = pair([0, -9.78]);
    const [[theirA, bodyA], [theirB, bodyB], [theirC, bodyC]] = [
      ball({ mass: undefined }),
      ball({ position: [0, -2] }),
      ball({ position: [0, -4] }),
    ];
    theirs.addConstraint(new p2.DistanceConstraint(theirA, theirB, { distance: 2 }));
    ours.addConstraint({ type: "distance", bodyA, bodyB, length: 2 });
    theirs.addSpring(new p2.LinearSpring(theirB, theirC, { stiffness: 20, damping: 5, restLength: 2 }));
    ours.addConstraint({ type: "spring", bodyA: bodyB, bodyB: bodyC, stiffness: 20, damping: 5, restLength: 2 });
    theirs.addConstraint(new p2.GearConstraint(theirB, theirC, { ratio: 2 }));
    ours.addConstraint({ type: "gear", bodyA: bodyB, bodyB: bodyC, ratio: 2 });
    theirB.angularVelocity = bodyB.angularVelocity = 1;
    step(240);
    near([...bodyC.position, bodyC.angularVelocity], [...theirC.position, theirC.angularVelocity], 0.02);
  });

  test("a surface velocity has the other sign", () => {
    const { theirs, add, step } = pair([0, -9.78]);
    theirs.defaultContactMaterial.surfaceVelocity = 1;
    add({ position: [0, -0.5] }, new p2.Box({ width: 99, height: 1 }), box(99, 1, { surfaceVelocity: -1 }));
    const [their, our] = add({ mass: 1, position: [0, 0.5] }, new p2.Box({ width: 1, height: 1 }), box(1, 1));
    step(120);
    near(our.velocity, their.velocity, 0.02);
  });

  test("a ray hits at the same place", () => {
    const { theirs, ours, ball } = pair();
    ball({ position: [3, 0.2] });
    const [ray, result] = [new p2.Ray({ mode: p2.Ray.CLOSEST, from: [0, 0], to: [9, 0] }), new p2.RaycastResult()];
    theirs.raycast(result, ray);
    const hit = ours.raycast([0, 0], [9, 0]);
    near([hit.distance, ...hit.normal], [9 * result.fraction, ...result.normal]);
  });
});

describe("Matter.js", () => {
  const { Bodies, Body, Composite, Engine } = Matter;

  /** A box of 40 by 20 pixels in both worlds, and a way to step both. */
  function pair(gravity, frictionAir = 0) {
    const [engine, world] = [
      Engine.create({ gravity: { x: 0, y: gravity } }),
      new World({ pixelsPerMeter: 100, gravity: [0, 1000 * gravity] }),
    ];
    const their = Bodies.rectangle(100, 50, 40, 20, { frictionAir });
    Composite.add(engine.world, their);
    const damping = -60 * Math.log(1 - frictionAir);
    const our = world.addBody({
      position: [100, 50],
      linearDamping: damping,
      angularDamping: damping,
      shape: box(40, 20, { density: 0.001 }),
    });
    const step = (steps) => {
      for (let count = 0; count < steps; count++) Engine.update(engine, 1000 / 60);
      run(world, steps);
    };
    return { their, our, step };
  }
  const perSecond = ({ x, y }) => [60 * x, 60 * y];

  test("gravity is 1,000 pixels a second squared, and a density of 0.001 keeps the mass", () => {
    const { their, our, step } = pair(1);
    step(60);
    near([our.mass, 4 * our.inertia], [their.mass, their.inertia], 0.01);
    near(our.velocity, perSecond(their.velocity), 0.1);
  });

  test("velocities are 60 times as large, and air friction is a rate", () => {
    const { their, our, step } = pair(0, 0.01);
    Body.setVelocity(their, { x: 5, y: 0 });
    Body.setAngularVelocity(their, 0.1);
    Object.assign(our, { velocity: [300, 0], angularVelocity: 6 });
    step(60);
    near([...our.velocity, our.angularVelocity], [...perSecond(their.velocity), 60 * their.angularVelocity], 0.05);
  });

  test("a force is a million times as large, and a torque 250,000 times", () => {
    const { their, our, step } = pair(0);
    Body.applyForce(their, their.position, { x: 0.01, y: 0 });
    their.torque = 0.5;
    our.applyForce([0.01 * 1e6, 0]);
    our.applyTorque(0.5 * 250_000);
    step(1);
    near([...our.velocity, our.angularVelocity], [...perSecond(their.velocity), 60 * their.angularVelocity], 0.01);
  });

  test("polygons and trapezoids have the same corners", () => {
    const [width, height, slope] = [60, 30, 0.4];
    const trapezoid = { type: "trapezoid", bottomWidth: width * (1 - slope), topWidth: width, height };
    const shapes = [
      [Bodies.polygon(0, 0, 5, 30), { type: "regularPolygon", sides: 5, radius: 30, angle: Math.PI / 5 }],
      [
        Bodies.trapezoid(0, 0, width, height, slope),
        { ...trapezoid, position: [0, (-height * slope) / (12 - 6 * slope)] },
      ],
    ];
    for (const [their, shape] of shapes) {
      const { min, max } = weightless().addBody({ shape }).aabb;
      near([...min, ...max], [their.bounds.min.x, their.bounds.min.y, their.bounds.max.x, their.bounds.max.y], 0.01);
    }
  });

  test("category, mask and group are group, mask and team", () => {
    const filters = [
      [1, -1, 0],
      [2, 1, 0],
      [2, 2, 0],
      [1, 0, 3],
      [4, -1, -3],
    ].map(([category, mask, group]) => ({ category, mask, group }));
    for (const [a, b] of filters.flatMap((first) => filters.map((second) => [first, second]))) {
      const world = weightless();
      const [body] = [a, b].map(({ category, mask, group }, x) =>
        world.addBody({ position: [x, 0], shape: circle(0.6, { group: category, mask, team: group }) }),
      );
      world.step();
      assert.equal(body.contacts().length > 0, Matter.Detector.canCollide(a, b));
    }
  });
});
