import { World } from "jostle2d";
import { Application, Sprite, Texture } from "pixi.js";

const SIZE = 16;

const world = new World({ pixelsPerMeter: 50 });
const app = new Application();

function addCrate(column, row) {
  const sprite = new Sprite({
    texture: Texture.WHITE,
    anchor: 0.5,
    width: SIZE,
    height: SIZE,
    tint: { h: 15 * row, s: 70, l: 60 },
  });
  const position = [160 + (SIZE + 1) * column, 592 - (SIZE + 1) * row];
  world.addBody({ position, shape: { type: "box", width: SIZE, height: SIZE }, data: app.stage.addChild(sprite) });
}

function draw({ deltaMS }) {
  world.advance(deltaMS / 1000);
  const poses = world.poses();
  world.bodies.forEach(({ data: sprite }, index) => {
    if (!sprite) return;
    sprite.position.set(poses[3 * index], poses[3 * index + 1]);
    sprite.rotation = poses[3 * index + 2];
  });
}

async function start() {
  await app.init({ width: 800, height: 600, background: "#14171f" });
  document.body.append(app.canvas);
  world.addBody({
    type: "static",
    shape: {
      type: "chain",
      vertices: [
        [0, -900],
        [0, 600],
        [800, 600],
        [800, -900],
      ],
    },
  });
  for (let index = 0; index < 600; index++) addCrate(index % 30, Math.floor(index / 30));
  app.canvas.addEventListener("pointerdown", ({ offsetX, offsetY }) => {
    world.explode({ center: [offsetX, offsetY], radius: 120, impulse: 600 * SIZE * SIZE });
  });
  app.ticker.add(draw);
}

globalThis.world = world;
void start();
