// A page's import map does not reach its workers, so with no bundler they name the files.
import { View } from "./node_modules/jostle2d/canvas.js";
import { World } from "./node_modules/jostle2d/index.js";

const world = new World();
world.addBody({
  type: "static",
  shape: {
    type: "chain",
    vertices: [
      [-9, 13],
      [-9, 0],
      [9, 0],
      [9, 13],
    ],
  },
});
world.addBody({ position: [4, 1], shape: { type: "box", width: 3, height: 1, density: 300 } });
world.addParticles({ fluid: { radius: 0.1 } }).fill({ type: "box", width: 6, height: 9, position: [-6, 4.5] });

addEventListener("message", ({ data: canvas }) => {
  new View(world, canvas).start(() => postMessage({ steps: world.steps }));
});
