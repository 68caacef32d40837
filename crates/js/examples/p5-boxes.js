import { World } from "jostle2d";
import p5 from "p5";

const world = new World({ pixelsPerMeter: 50 });

function addBox(position, width, height, color, more) {
  world.addBody({ position, shape: { type: "box", width, height }, data: { width, height, color }, ...more });
}

addBox([280, 300], 300, 16, "gray", { type: "static", angle: 0.2 });
addBox([500, 520], 400, 16, "gray", { type: "static" });

globalThis.world = world;
globalThis.sketch = new p5((p) => {
  const drop = (position) => addBox(position, p.random(16, 40), p.random(16, 40), p.random(["coral", "gold", "teal"]));

  p.setup = () => {
    p.createCanvas(800, 600);
    p.rectMode(p.CENTER);
    for (let count = 0; count < 20; count++) drop([p.random(200, 600), -45 * count]);
  };

  p.draw = () => {
    if (p.mouseIsPressed) drop([p.mouseX, p.mouseY]);
    world.advance(p.deltaTime / 1000);
    p.background(240);
    for (const body of world.bodies) {
      p.push();
      p.translate(...body.interpolatedPosition);
      p.rotate(body.interpolatedAngle);
      p.fill(body.data.color);
      p.rect(0, 0, body.data.width, body.data.height);
      p.pop();
      if (body.position.y > 700) body.remove();
    }
  };
});
