// The same scene in each engine, at its defaults but for sleep. Each returns a frame: one step, and then every x, y and angle.

const DT = 1 / 60;
const GRAVITY = 10;
const FRICTION = 0.6;

/** The ground is a box of this size, with its top at y = 0. */
const GROUND = { width: 400, height: 2 };

/** A frame from an engine's own step, and its way to read one body. */
function frame(bodies, step, read) {
  const poses = new Float32Array(3 * bodies.length);
  return () => {
    step();
    for (let index = 0; index < bodies.length; index++) read(bodies[index], poses, 3 * index);
    return poses;
  };
}

/** Each takes the centres of boxes that are 1 m across. */
export const ENGINES = {
  async jostle2d(places) {
    const { World } = await import("jostle2d");
    const world = new World({ gravity: [0, -GRAVITY], allowSleep: false });
    for (const position of places)
      world.addBody({ position, shape: { type: "box", width: 1, height: 1, friction: FRICTION } });
    world.addBody({ type: "static", position: [0, -1], shape: { type: "box", ...GROUND, friction: FRICTION } });
    return () => {
      world.step();
      return world.poses();
    };
  },

  async "box2d3-wasm"(places) {
    const b2 = await (await import("box2d3-wasm")).default();
    const settings = b2.b2DefaultWorldDef();
    settings.gravity.Set(0, -GRAVITY);
    settings.enableSleep = false;
    const world = b2.b2CreateWorld(settings);
    const add = ([x, y], type, { width, height }) => {
      const description = b2.b2DefaultBodyDef();
      description.type = type;
      description.position.Set(x, y);
      const body = b2.b2CreateBody(world, description);
      b2.b2CreatePolygonShape(body, b2.b2DefaultShapeDef(), b2.b2MakeBox(width / 2, height / 2));
      return body;
    };
    add([0, -1], b2.b2BodyType.b2_staticBody, GROUND);
    const bodies = places.map((place) => add(place, b2.b2BodyType.b2_dynamicBody, { width: 1, height: 1 }));
    return frame(
      bodies,
      () => b2.b2World_Step(world, DT, 4),
      (body, poses, at) => {
        const [position, rotation] = [b2.b2Body_GetPosition(body), b2.b2Body_GetRotation(body)];
        poses[at] = position.x;
        poses[at + 1] = position.y;
        poses[at + 2] = b2.b2Rot_GetAngle(rotation);
        position.delete();
        rotation.delete();
      },
    );
  },

  async "@dimforge/rapier2d-simd-compat"(places) {
    const { default: rapier } = await import("@dimforge/rapier2d-simd-compat");
    await rapier.init();
    const world = new rapier.World({ x: 0, y: -GRAVITY });
    const box = (width, height) => rapier.ColliderDesc.cuboid(width / 2, height / 2).setFriction(FRICTION);
    world.createCollider(box(GROUND.width, GROUND.height).setTranslation(0, -1));
    const bodies = places.map(([x, y]) =>
      world.createRigidBody(rapier.RigidBodyDesc.dynamic().setTranslation(x, y).setCanSleep(false)),
    );
    bodies.forEach((body) => world.createCollider(box(1, 1), body));
    return frame(
      bodies,
      () => world.step(),
      (body, poses, at) => {
        const { x, y } = body.translation();
        poses[at] = x;
        poses[at + 1] = y;
        poses[at + 2] = body.rotation();
      },
    );
  },

  async "matter-js"(places) {
    const { Bodies, Composite, Engine } = (await import("matter-js")).default;
    // Its tolerances are in pixels, with y down.
    const scale = 40;
    const engine = Engine.create({ gravity: { x: 0, y: 1, scale: (GRAVITY * scale) / 1e6 } });
    const bodies = places.map(([x, y]) => Bodies.rectangle(scale * x, -scale * y, scale, scale));
    Composite.add(engine.world, [
      ...bodies,
      Bodies.rectangle(0, scale, scale * GROUND.width, scale * GROUND.height, { isStatic: true }),
    ]);
    return frame(
      bodies,
      () => Engine.update(engine, 1000 * DT),
      (body, poses, at) => {
        poses[at] = body.position.x / scale;
        poses[at + 1] = -body.position.y / scale;
        poses[at + 2] = -body.angle;
      },
    );
  },

  async "p2-es"(places) {
    const { Body, Box, World } = await import("p2-es");
    const world = new World({ gravity: [0, -GRAVITY] });
    world.defaultContactMaterial.friction = FRICTION;
    const add = (position, mass, size) => {
      const body = new Body({ position, mass });
      body.addShape(new Box(size));
      world.addBody(body);
      return body;
    };
    add([0, -1], 0, GROUND);
    const bodies = places.map((place) => add(place, 1, { width: 1, height: 1 }));
    return frame(
      bodies,
      () => world.step(DT),
      (body, poses, at) => {
        poses[at] = body.position[0];
        poses[at + 1] = body.position[1];
        poses[at + 2] = body.angle;
      },
    );
  },
};
