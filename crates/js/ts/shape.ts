import type { Body } from "./body.js";
import type { Softness } from "./constraint.js";
import type { Geometry, PlacedGeometry } from "./geometry.js";
import { Handle, type Label } from "./handle.js";
import type { Box, Vec2, Vec2Like } from "./vec2.js";

/** What collides with what. */
export interface Filter {
  /** 32 bits that say what it is. The default is 1. */
  group: number;
  /** Bits that say what it hits, by default all. Two things collide only if each mask shares a bit with the other's group. */
  mask: number;
  /** Overrules those: things of one positive team always collide, and those of one negative team never do. */
  team: number;
}

/** What a shape can be given as it is made, and later. */
export interface ShapeSettings extends Filter {
  /** Mass for each unit of area. The default is 1. */
  density: number;
  /** Coulomb's coefficient, 0.3 by default. Two shapes use the geometric mean of theirs. */
  friction: number;
  /** The coefficient at rest, where it is above `friction`. */
  staticFriction: number;
  /** The torque against rolling, over the normal force and the radius. */
  rollingResistance: number;
  /** How much it bounces, from 0 to 1. Two shapes use the larger of theirs. */
  restitution: number;
  /** Makes it a conveyor, whose surface runs at this speed: clockwise, as seen with y up. */
  surfaceVelocity: number;
  /** It reports what overlaps it, and pushes nothing. */
  sensor: boolean;
  /** As a sensor, it reports other sensors too. */
  seesSensors: boolean;
  /** With `false` it reports contacts, and pushes nothing. */
  responds: boolean;
  /** One-way shapes let it through. */
  dropsThrough: boolean;
  /** Its pairs and contacts are shown to the listeners of `filterPair` and `preSolve`. */
  hooked: boolean;
  /** What strikes it harder goes on through, with a `contactBroken` event. */
  breakImpulse: number;
  /** A contact that presses harder makes a `contactForce` event in each step. */
  forceThreshold: number;
}

/** An outline, its place on its body, and its settings. */
export type ShapeOptions = PlacedGeometry &
  Partial<ShapeSettings> &
  Label & {
    /** A name for `world.setContactMaterial`. */
    material?: string;
    /** It blocks only what arrives from this direction of its own frame. */
    oneWay?: Vec2Like;
  };

/** What holds where two materials meet. A value that is left out is mixed from the shapes'. */
export interface ContactMaterial {
  friction?: number | null;
  staticFriction?: number | null;
  rollingResistance?: number | null;
  restitution?: number | null;
  surfaceVelocity?: number | null;
  /** Makes each point of contact a spring. */
  softness?: Softness | null;
  /** Lets surfaces that grip creep. */
  frictionSoftness?: Softness | null;
}

/** A part of a body, with which it collides. */
export class Shape extends Handle {}

export interface Shape extends ShapeSettings {
  /** The body that it is part of. */
  readonly body: Body;
  /** The box around it, in the world. */
  readonly aabb: Box;
  /** Its outline. One with rounded corners, a regular polygon and a trapezoid read as `convex`, and a path as `polygon`. */
  geometry: Geometry;
  /** Its place in its body's frame. */
  get position(): Vec2;
  set position(value: Vec2Like);
  /** How it is turned in its body's frame. */
  angle: number;
  /** A name for `world.setContactMaterial`. */
  material: string | null;
  /** The direction from which alone it blocks. */
  get oneWay(): Vec2 | null;
  set oneWay(value: Vec2Like | null);
  /** For a sensor: the shapes that are in it. */
  overlaps(): Shape[];
  /** For a grid: fills or empties one cell. */
  setCell(column: number, row: number, solid: boolean): void;
  /** For a heightfield: replaces heights, from the index `first` on. */
  setHeights(first: number, heights: Iterable<number>): void;
}
