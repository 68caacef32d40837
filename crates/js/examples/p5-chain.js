import { World } from "jostle2d";
import p5 from "p5";

const world = new World({ pixelsPerMeter: 50 });
const chain = world.addParticles({ drag: 0.5 });
const beads = chain.addRope({ from: [400, 40], to: [640, 40], links: 8, link: { stiffness: 300, damping: 2 } });
beads[0].pinned = true;
let held = null;

globalThis.world = world;
globalThis.sketch = new p5((p) => {
  p.setup = () => p.createCanvas(800, 600);

  p.draw = () => {
    held?.dragTo([p.mouseX, p.mouseY]);
    world.advance(p.deltaTime / 1000);
    p.background(240);
    const places = beads.map((bead) => bead.interpolatedPosition);
    places.slice(1).forEach((place, index) => p.line(...places[index], ...place));
    places.forEach((place) => p.circle(...place, 20));
  };

  p.mousePressed = () => {
    held = chain.nearestPoint([p.mouseX, p.mouseY], 30);
  };

  p.mouseReleased = () => {
    if (held) held.pinned = held === beads[0];
    held = null;
  };
});
