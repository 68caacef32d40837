import { World } from "jostle2d";
import p5 from "p5";

const COLUMNS = 25;

const world = new World({ pixelsPerMeter: 50 });
const cloth = world.addParticles({ drag: 0.3 });
const knots = cloth.addCloth({ from: [160, 40], to: [640, 400], columns: COLUMNS, rows: 19 });
knots.slice(0, COLUMNS).forEach((knot, column) => (knot.pinned = column % 4 === 0));
world.on("beforeStep", () => knots.at(-1).applyForce([4000 * Math.sin(2 * world.time), 0]));

globalThis.world = world;
globalThis.sketch = new p5((p) => {
  p.setup = () => p.createCanvas(800, 600);

  p.draw = () => {
    world.advance(p.deltaTime / 1000);
    p.background(240);
    for (const { points } of cloth.links())
      p.line(...points[0].interpolatedPosition, ...points[1].interpolatedPosition);
  };

  p.mouseDragged = () => {
    cloth.cut([p.pmouseX, p.pmouseY], [p.mouseX, p.mouseY]);
  };
});
