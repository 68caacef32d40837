// Dragging bodies and particles with the mouse, a pen or several fingers.

import type { Vec2Like, World } from "./index.js";

/** What one pointer holds. Either may have been removed meanwhile. */
interface Hold {
  move(to: Vec2Like): void;
  release(): void;
}

/** In pixels: how far from something a press may land. */
const REACH = 10;

/** Listens until the `signal` aborts. `locate` gives the point of the world under an event, and the size of a pixel there. */
export function enableDragging(
  world: World,
  element: HTMLElement,
  locate: (event: PointerEvent) => [point: Vec2Like, pixel: number],
  signal: AbortSignal,
): void {
  const holds = new Map<number, Hold>();
  const press = (event: PointerEvent): void => {
    const [point, pixel] = locate(event);
    const hold =
      event.button === 0 && (holdBody(world, point, REACH * pixel) ?? holdPoint(world, point, REACH * pixel));
    if (!hold) return;
    holds.get(event.pointerId)?.release();
    holds.set(event.pointerId, hold);
    element.setPointerCapture(event.pointerId);
  };
  const release = ({ pointerId }: PointerEvent): void => {
    holds.get(pointerId)?.release();
    holds.delete(pointerId);
  };
  // Or a finger would scroll the page.
  element.style.touchAction = "none";
  element.addEventListener("pointerdown", press, { signal });
  element.addEventListener("pointermove", (event) => holds.get(event.pointerId)?.move(locate(event)[0]), { signal });
  element.addEventListener("pointerup", release, { signal });
  element.addEventListener("pointercancel", release, { signal });
  signal.addEventListener("abort", () => holds.forEach((hold) => hold.release()));
}

function holdBody(world: World, point: Vec2Like, reach: number): Hold | undefined {
  const grip = world.grab(point, { reach });
  if (!grip) return undefined;
  return {
    move(to: Vec2Like): void {
      if (grip.exists) grip.target = to;
    },
    release: () => grip.remove(),
  };
}

function holdPoint(world: World, place: Vec2Like, reach: number): Hold | undefined {
  const hit = world
    .queryParticles({ type: "circle", radius: reach, position: place })
    .find(({ particles }) => !particles.fluid);
  const point = hit?.particles.nearestPoint(place);
  if (!point) return undefined;
  const wasPinned = point.pinned;
  return {
    move(to: Vec2Like): void {
      if (point.exists) point.dragTo(to);
    },
    release(): void {
      if (point.exists) point.pinned = wasPinned;
    },
  };
}
