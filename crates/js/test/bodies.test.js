import assert from "node:assert/strict";
import { test } from "node:test";
import { World } from "jostle2d";
import { box, circle, GRAVITY, grounded, near, openAir, run, weightless } from "./support.js";

test("a body falls on a parabola, on every solver and at any rate", () => {
  for (const solver of ["auto", "soft", "direct", "spook", { name: "spook", iterations: 5 }, { substeps: 8 }]) {
    for (const rate of [30, 240]) {
      const world = openAir({ solver, dt: 1 / rate });
      const ball = world.addBody({ velocity: { x: 3, y: 0 }, shape: circle(0.5) });
      run(world, rate);
      near(ball.velocity, [3, -GRAVITY], 1e-3);
      near(ball.position, [3, -GRAVITY / 2], GRAVITY / rate);
      assert.equal(world.solver, solver.name ?? (solver.substeps ? "auto" : solver));
    }
  }
});

test("a vector is read in both ways, and cannot be changed in place", () => {
  const body = weightless().addBody({ position: new Float32Array([1, 2]), shape: circle(1) });
  const [x, y] = body.position;
  assert.deepEqual([x, y, body.position.x, body.position[1]], [1, 2, 1, 2]);
  assert.equal(JSON.stringify(body.position), '{"x":1,"y":2}');
  assert.throws(() => (body.position.x = 5), TypeError);
  body.velocity = body.position;
  near(body.velocity, [1, 2]);
});

test("each outline has its area, and reads back in a form that makes it again", () => {
  const corner = [
    [0, 0],
    [2, 0],
    [2, 1],
    [1, 1],
    [1, 2],
    [0, 2],
  ];
  const areas = [
    [circle(2), 4 * Math.PI],
    [box(2, 3), 6],
    [box(2, 3, { cornerRadius: 0.5 }), 5 + Math.PI / 4],
    [{ type: "capsule", length: 2, radius: 1 }, 4 + Math.PI],
    [{ type: "convex", vertices: [[0, 0], { x: 0, y: 2 }, [2, 0]] }, 2],
    [
      {
        type: "polygon",
        vertices: corner,
        holes: [
          [
            [0.2, 0.2],
            [0.7, 0.2],
            [0.2, 0.6],
          ],
        ],
      },
      2.9,
    ],
    [{ type: "regularPolygon", sides: 4, radius: 1 }, 2],
    [{ type: "trapezoid", bottomWidth: 3, topWidth: 1, height: 2 }, 4],
    [{ type: "svg", path: "M0 0h2v1h-1v1h-1z" }, 3],
  ];
  for (const [shape, area] of areas) {
    const world = weightless();
    const body = world.addBody({ shape: { ...shape, density: 3 } });
    near(body.mass, 3 * area, 1e-3);
    near(world.addBody({ shape: body.shapes[0].geometry }).mass, area, 1e-3);
  }
});

test("a ball rests on each kind of terrain, and falls once it is edited away", () => {
  const terrains = [
    [{ type: "line", length: 9 }, 0, (shape) => shape.remove()],
    [
      {
        type: "chain",
        vertices: [
          [-4, 0],
          [4, 0],
        ],
      },
      0,
      (shape) => (shape.mask = 0),
    ],
    [{ type: "grid", cells: ["###", "..."], cellSize: [1, 1] }, 1, (shape) => shape.setCell(1, 0, false)],
    [{ type: "heightfield", heights: [1, 1, 1, 1], elementWidth: 1 }, 1, (shape) => shape.setHeights(1, [-5, -5])],
    [{ type: "plane" }, 0, (shape) => (shape.position = [0, -9])],
  ];
  for (const [terrain, height, edit] of terrains) {
    const world = openAir();
    const [shape] = world.addBody({ type: "static", shape: terrain }).shapes;
    assert.equal(
      world.addBody({ type: "static", position: [0, -99], shape: shape.geometry }).shapes[0].geometry.type,
      terrain.type,
    );
    const ball = world.addBody({ position: [1.5, 2], shape: circle(0.25) });
    run(world, 120);
    near(ball.position, [1.5, height + 0.25], 0.01);
    edit(shape);
    run(world, 60);
    assert.ok(ball.position.y < -1, terrain.type);
  }
});

test("the settings of a body and a shape are the same as options and as properties", () => {
  const ofBody = {
    angle: 7,
    angularVelocity: 2,
    mass: 3,
    inertia: 4,
    linearDamping: 0.5,
    angularDamping: 0.25,
    gravityScale: 2,
    fixedX: true,
    bullet: true,
    allowSleep: false,
  };
  const ofShape = {
    density: 2,
    friction: 0.5,
    staticFriction: 0.75,
    rollingResistance: 0.125,
    restitution: 0.25,
    surfaceVelocity: 3,
    material: "ice",
    sensor: true,
    seesSensors: true,
    responds: false,
    dropsThrough: true,
    hooked: true,
    breakImpulse: 5,
    forceThreshold: 6,
    group: 2,
    mask: 6,
    team: -1,
  };
  const [first, second] = [weightless(), weightless()];
  const given = first.addBody({ ...ofBody, shape: circle(1, ofShape) });
  const assigned = second.addBody({ shape: circle(1) });
  Object.assign(assigned.shapes[0], ofShape);
  Object.assign(assigned, ofBody);
  for (const body of [given, assigned]) {
    for (const [key, value] of Object.entries(ofBody)) assert.equal(body[key], value, key);
    for (const [key, value] of Object.entries(ofShape)) assert.equal(body.shapes[0][key], value, key);
  }
  assert.equal(first.stateHash(), second.stateHash());
});

test("a contact material sets the friction by Coulomb's law", () => {
  const world = grounded();
  world.body("ground").shapes[0].material = "ice";
  world.setContactMaterial("ice", "steel", { friction: 0.1 });
  const sled = world.addBody({ position: [0, 0.1], velocity: [5, 0], shape: box(2, 0.2, { material: "steel" }) });
  run(world, 120);
  near(sled.velocity.x, 5 - 0.1 * GRAVITY * 2, 0.02);
  near(sled.contacts()[0].impulse, (sled.mass * GRAVITY) / 60, 1e-3);
  assert.equal(sled.contacts()[0].otherBody, world.body("ground"));
});

test("a force acts for the frame's time, however many steps that takes", () => {
  for (const rate of [24, 60, 144]) {
    const world = weightless();
    const rocket = world.addBody({ mass: 2, shape: circle(1) });
    for (let frame = 0; frame < rate; frame++) {
      rocket.applyForce([6, 0]);
      world.advance(1 / rate);
    }
    assert.equal(world.steps, 60);
    near(rocket.velocity, [3, 0], 1e-3);
  }
});

test("a blow off the centre spins a body", () => {
  const body = weightless().addBody({ position: [5, 0], angle: Math.PI / 2, mass: 2, inertia: 4, shape: circle(1) });
  body.applyImpulse([0, 2], [7, 0]);
  near([...body.velocity, body.angularVelocity], [0, 1, 1]);
  body.applyLocalImpulse([-2, 0]);
  near([...body.velocity, body.kineticEnergy], [0, 0, 2]);
});

test("poses are interpolated, follow the list of bodies, and outlast a growth of memory", () => {
  const world = weightless();
  const bodies = [0, 1, 2].map((y) =>
    world.addBody({ position: [0, 3 * y], velocity: [60, 0], angle: y, shape: circle(1), data: y }),
  );
  bodies[1].remove();
  world.advance(1.5 / 60);
  const poses = world.poses();
  weightless().addStack({ body: { shape: box(1, 1) }, columns: 100, rows: 100 });
  assert.deepEqual(
    world.bodies.map((body) => body.data),
    [0, 2],
  );
  near(poses, [0.5, 0, 0, 0.5, 6, 2]);
  near(bodies[2].interpolatedPosition, [0.5, 6]);
});

test("one option makes a world in pixels, with y down", () => {
  const world = new World({ pixelsPerMeter: 50 });
  world.addBody({ type: "static", position: [400, 590], shape: box(800, 20) });
  const ball = world.addBody({ position: [400, 100], shape: circle(25) });
  run(world, 180);
  near(world.gravity, [0, 491], 1e-3);
  near(ball.position, [400, 555], 0.1);
  assert.ok(ball.asleep);
});

test("queries find shapes, nearest first", () => {
  const world = weightless();
  const [close, far] = [3, 6].map((x) =>
    world.addBody({ position: [x, 0], shape: circle(1, { group: x === 3 ? 1 : 2 }) }),
  );
  const sensor = world.addBody({ type: "static", position: [1, 0], shape: circle(0.5, { sensor: true }) });
  const bodies = (hits) => hits.map((hit) => hit.body);
  const hit = world.raycast([0, 0], [9, 0]);
  near([hit.distance, ...hit.point, ...hit.normal], [2, 2, 0, -1, 0]);
  assert.deepEqual(bodies(world.raycastAll([0, 0], [9, 0], { sensors: true })), [sensor, close, far]);
  assert.equal(world.raycast([0, 0], [9, 0], { mask: ~1 }).body, far);
  assert.equal(world.raycast([0, 0], [9, 0], { exclude: [close, far] }), null);
  near(world.castShape(box(1, 1), [9, 0]).distance, 1.5, 0.01);
  assert.deepEqual(bodies(world.castShapeAll(circle(1), [9, 0])), [close, far]);
  assert.deepEqual(bodies(world.queryPoint([6, 0.5])), [far]);
  assert.deepEqual(bodies(world.queryBox({ min: [0, 0], max: [2.5, 1] })), [close]);
  assert.deepEqual(bodies(world.queryShape(circle(1, { position: [7.5, 0] }))), [far]);
  near(world.nearest([6, 4], 9).distance, 3);
});
