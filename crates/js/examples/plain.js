import { World } from "jostle2d";
import { View } from "jostle2d/canvas";

const world = new World({ pixelsPerMeter: 50 });
world.addBody({ type: "static", position: [400, 590], shape: { type: "box", width: 800, height: 20 } });
world.addPyramid({ position: [400, 580], rows: 8, body: { shape: { type: "box", width: 40, height: 40 } } });
world.addBody({ position: [100, 100], shape: { type: "circle", radius: 30, restitution: 0.6 } });
new View(world, document.querySelector("canvas")).start();

globalThis.world = world;
