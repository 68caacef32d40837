import assert from "node:assert/strict";
import { test } from "node:test";
import { box, circle, GRAVITY, grounded, near, openAir, record, run, weightless } from "./support.js";

test("a character walks to a wall, and jumps to speed² / 2g", () => {
  const world = grounded();
  const wall = world.addBody({ type: "static", position: [5, 5], shape: box(1, 10) });
  const hero = world.addCharacter({ width: 0.6, height: 1.8, position: [0, 0.9], data: "hero" });
  hero.walk(3);
  run(world, 60);
  near(hero.body.position, [3, 0.9], 0.02);
  run(world, 60);
  assert.deepEqual([hero.grounded, hero.ground.body.name, hero.wall.body], [true, "ground", wall]);
  hero.jump(6);
  run(world, 36);
  near(hero.body.position.y, 0.9 + 36 / (2 * GRAVITY), 0.03);
  hero.stepHeight = 0.5;
  assert.deepEqual(
    [hero.stepHeight, hero.body.character, hero.body.data, world.characters],
    [0.5, hero, "hero", [hero]],
  );
});

test("a vehicle accelerates by its engine, and ground friction stops a barrel", () => {
  const world = weightless();
  const car = world.addVehicle({ chassis: world.addBody({ mass: 1000, shape: box(4, 2) }) });
  const barrel = world.addBody({ position: [0, 9], velocity: [4, 0], shape: circle(0.4) });
  world.addConstraint({ type: "groundFriction", bodyB: barrel, deceleration: 4 });
  car.drive(2000);
  car.steer(0);
  run(world, 120);
  near([car.speed, barrel.position.x], [4, 2], 0.04);
  assert.deepEqual([car.tires[1].engineForce, car.remove(), car.exists, car.remove()], [2000, true, false, false]);
});

test("fields float, blow and attract", () => {
  const world = openAir();
  const sea = world.addField({ type: "water", area: { min: [-99, -9], max: [99, 0] }, density: 4 });
  const raft = world.addBody({ shape: box(4, 1) });
  run(world, 600);
  near(raft.position.y, 0.25, 0.01);
  sea.area = { min: [-99, -9], max: [99, 1] };
  const wind = world.addField({ type: "wind", velocity: [0, 0] });
  wind.velocity = [5, 0];
  run(world, 600);
  assert.ok(raft.position.x > 1 && raft.position.y > 1.2);
  assert.deepEqual(
    world.fields.map((field) => field.type),
    ["water", "wind"],
  );

  const space = weightless();
  space.addField({ type: "pointGravity", center: [0, 0], radius: 1, acceleration: 100 });
  const moon = space.addBody({ position: [4, 0], velocity: [0, 5], shape: circle(0.1) });
  run(space, 200);
  near(Math.hypot(...moon.position), 4, 0.05);
});

test("cuts, shards and craters keep the mass that they should", () => {
  const world = weightless();
  const massOf = (bodies) => bodies.reduce((sum, body) => sum + body.mass, 0);
  const [loaf, pane, cheese] = [0, 10, 20].map((x) => world.addBody({ position: [x, 0], shape: box(4, 2) }));
  near(
    world.slice([1, -5], [1, 5])[0].map((piece) => piece.mass),
    [6, 2],
  );
  near(loaf.mass, 6);
  const shards = pane.shatter({ point: [10, 0], pieces: 12 });
  assert.ok(shards.length > 6 && shards.every((shard) => world.bodies.includes(shard)));
  near(massOf(shards), 8, 1e-3);
  cheese.carve(box(1, 1, { position: [20, 0] }));
  near(cheese.mass, 7, 1e-3);
  cheese.fill(box(2, 2, { position: [20, 0] }));
  near(cheese.mass, 8, 1e-3);
  const [blast] = world.explode({ center: [24, 0], radius: 4, impulse: 16 });
  near([blast.strength, ...cheese.velocity], [0.5, -1, 0], 0.01);
});

test("a spring of particles obeys Hooke's law, and a rope bears a body until it is cut", () => {
  const world = openAir();
  const system = world.addParticles({ drag: 3 });
  const [hook, bob] = [
    system.addPoint({ position: [0, 0], pinned: true }),
    system.addPoint({ position: [0, -1], data: "bob" }),
  ];
  const link = system.addLink(hook, bob, { stiffness: 50, damping: 5 });
  const lamp = world.addBody({ position: [5, -3.5], mass: 20, shape: circle(0.5) });
  const rope = system.addRope({ from: [5, 0], to: [5, -3], links: 10, point: { mass: 0.1 } });
  rope[0].pinned = true;
  rope[10].attach(lamp);
  run(world, 240);
  near([bob.position.y, lamp.position.y], [-1.2, -3.5], 0.01);
  near(system.positions().subarray(0, 4), [0, 0, 0, -1.2], 0.01);
  assert.deepEqual(
    [link.points, system.nearestPoint([0, -2]), world.raycastParticles([-1, -0.5], [1, -0.5])[0].part],
    [[hook, bob], bob, link],
  );

  const torn = record(world, "linkTorn");
  link.tearForce = 5;
  assert.equal(system.cut([4, -1], [6, -1]), 1);
  run(world, 60);
  assert.ok(lamp.position.y < -6 && torn[0].link === link && !link.exists);
});

test("a cloth hangs, and a soft ball keeps its area", () => {
  const world = grounded();
  const system = world.addParticles({ drag: 1 });
  const cloth = system.addCloth({ from: [0, 9], to: [2, 7], columns: 5, rows: 5 });
  cloth.slice(0, 5).forEach((point) => (point.pinned = true));
  const { points, area } = system.addSoftBody({ center: [9, 2], radius: 1, points: 16 });
  run(world, 240);
  near(cloth[24].position, [2, 7], 0.01);
  near(area.enclosed / area.target, 1, 0.02);
  assert.deepEqual([area.points, system.areas(), system.pointCount], [points, [area], 41]);
});

test("water fills a tank, floats a raft, and is poured and drained", () => {
  const world = openAir();
  world.addBody({
    type: "static",
    shape: {
      type: "chain",
      vertices: [
        [0, 5],
        [0, 0],
        [3, 0],
        [3, 5],
      ],
    },
  });
  const water = world.addParticles({ fluid: { radius: 0.05 } });
  assert.equal(water.fill(box(3, 1, { position: [1.5, 0.5] })), 300);
  const raft = world.addBody({ position: [1.5, 1.4], linearDamping: 1, shape: box(1.5, 0.4, { density: 500 }) });
  run(world, 300);
  near(raft.position.y, 1.1, 0.05);
  assert.ok(water.surface()[0].length > 20);
  const tap = water.addEmitter({ position: [0.4, 3], velocity: [0, -2], width: 0.2 });
  run(world, 60);
  near(water.pointCount, 340, 2);
  tap.remove();
  water.addDrain({ min: [0, 0], max: [3, 5] });
  run(world, 1);
  assert.equal(water.pointCount, 0);
});
