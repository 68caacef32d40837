// It is only type-checked: what users write must pass, and their slips must not.

import { type Body, World } from "jostle2d";

const world = new World({ solver: { name: "spook", iterations: 9 } });
const ball: Body = world.addBody({ position: { x: 0, y: 1 }, shape: { type: "circle", radius: 1, friction: 0 } });
ball.velocity = [ball.position.x, ball.position[1]];
ball.applyForce(ball.velocity);
world.addConstraint({ type: "prismatic", bodyB: ball, axis: [1, 0], limits: [0, 1] }).motor = { speed: 1, maxForce: 2 };
world.on("impact", ({ bodyA, speed }) => bodyA.data.hurt(speed));

// @ts-expect-error
world.addBody({ shape: { type: "circle", width: 1 } });
// @ts-expect-error
world.addConstraint({ type: "prismatic", bodyB: ball });
// @ts-expect-error
world.on("sleep", ({ bodyA }) => bodyA);
// @ts-expect-error
ball.position.x = 1;
