import type { Body } from "./body.js";
import type { PlacedGeometry } from "./geometry.js";
import { Handle, type Label } from "./handle.js";
import type { Filter } from "./shape.js";
import type { Box, BoxLike, Vec2, Vec2Like } from "./vec2.js";

/** A liquid. */
export interface Fluid {
  /** Half the spacing of its points. Make it a tenth of the smallest thing that should float. */
  readonly radius: number;
  /** 1,000 by default. Shapes have a default of 1, so give a boat a density too. */
  readonly density?: number;
  /** Kinematic, in m²/s: 0.01 for honey. */
  readonly viscosity?: number;
  /** The pull along its surface, in N. */
  readonly surfaceTension?: number;
}

/** What a system of particles can be given as it is made, and later. */
export interface ParticleSettings {
  /** A rate: a free point's speed falls by a factor of e in 1 / `drag` seconds. */
  drag: number;
  /** `verlet`, the default, follows a parabola exactly. `euler` is semi-implicit. */
  integrator: "verlet" | "euler";
  /** The fewest in a step: 4 by default. */
  substeps: number;
  /** As for a shape. */
  friction: number;
  /** As for a shape. */
  restitution: number;
  /** As for a shape. */
  material: string | null;
  /** Its points and links collide with each other, and with those of other systems that have this. */
  selfCollision: boolean;
  /** The world reports what its points and links touch. */
  events: boolean;
  /** Makes it a liquid. */
  fluid: Fluid | null;
}

/** A new system of particles. */
export interface ParticlesOptions extends Partial<ParticleSettings>, Partial<Filter>, Label {}

/** What a point can be given as it is made, and later. */
export interface PointSettings {
  /** 1 by default. */
  mass: number;
  /** With which it collides: 0 by default. */
  radius: number;
  /** It stays where it is. */
  pinned: boolean;
  /** With `false` it passes through everything. */
  collides: boolean;
}

/** The model for the points of a rope, a cloth or a soft body. */
export interface PointOptions extends Partial<PointSettings> {
  velocity?: Vec2Like;
}

/** What a link can be given as it is made, and later. */
export interface LinkSettings {
  /** At rest. By default, the distance between its points. */
  length: number | null;
  /** In N/m. With `null`, the default, it is rigid. */
  stiffness: number | null;
  /** In N·s/m. */
  damping: number;
  /** It tears once it is longer than at rest by this share. */
  tearStrain: number | null;
  /** It tears once it pulls harder. */
  tearForce: number | null;
  /** With `false` it passes through everything. */
  collides: boolean;
}

/** A new link, or the model for those of a rope, a cloth or a soft body. */
export type LinkOptions = Partial<LinkSettings>;

interface Models {
  point?: PointOptions;
  link?: LinkOptions;
}

/** A rope of so many `links`. */
export interface RopeOptions extends Models {
  from: Vec2Like;
  to: Vec2Like;
  links: number;
}

/** A cloth of so many points each way, between two opposite corners. `shear` and `bend` add links that stiffen it. */
export interface ClothOptions extends Models {
  from: Vec2Like;
  to: Vec2Like;
  columns: number;
  rows: number;
  shear?: LinkOptions;
  bend?: LinkOptions;
}

/** A skin that keeps its area, times `pressure`: an `outline` with points every `spacing`, or a ball of so many `points`. */
export type SoftBodyOptions = Models & { spacing?: number; pressure?: number; bend?: LinkOptions } & (
    { outline: Iterable<Vec2Like> } | { center: Vec2Like; radius: number; points: number }
  );

/** Point masses with links between them: springs, ropes, cloth, soft bodies, grains or a liquid. */
export class Particles extends Handle {}

export interface Particles extends ParticleSettings {
  /** How many points it has. */
  readonly pointCount: number;
  /** It sleeps as a whole. */
  readonly asleep: boolean;
  /** The box around it. */
  readonly aabb: Box;
  /** Its points, in the order of `positions`. */
  points(): Point[];
  /** Its links. */
  links(): Link[];
  /** The areas that it keeps. */
  areas(): Area[];
  /** Its emitters. */
  emitters(): Emitter[];
  /** Its drains. */
  drains(): Drain[];
  /** Where to draw its points: x, y, x, y and so on. */
  positions(): Float32Array;
  /** Those of its points, in the same form. */
  velocities(): Float32Array;
  /** For a liquid: the outlines of its surface, each in the same form. Those of holes run the other way. */
  surface(): Float32Array[];
  /** The point nearest to a place, if one is within reach. */
  nearestPoint(place: Vec2Like, reach?: number): Point | null;
  /** Wakes it. */
  wake(): void;
  /** Adds a point. */
  addPoint(options: PointOptions & Label & { position: Vec2Like }): Point;
  /** Joins two of its points by a rod, or with a `stiffness` by a spring. */
  addLink(a: Point, b: Point, options?: LinkOptions & Label): Link;
  /** Has a ring of its points keep an area, by default the present one. */
  addArea(ring: Iterable<Point>, area?: number): Area;
  /** Returns its points, from the start to the end. */
  addRope(options: RopeOptions): Point[];
  /** Returns its points row by row, starting at `from`. */
  addCloth(options: ClothOptions): Point[];
  /** Returns the points of its skin, and the area that they keep. */
  addSoftBody(options: SoftBodyOptions): { points: Point[]; area: Area };
  /** For a liquid: pours an area of width times speed in each second. */
  addEmitter(options: Label & { position: Vec2Like; velocity: Vec2Like; width: number }): Emitter;
  /** Removes every point that enters a box. */
  addDrain(area: BoxLike): Drain;
  /** For a liquid: fills an outline, but for what solid shapes cover. Returns how many points that took. */
  fill(shape: PlacedGeometry): number;
  /** Removes the links that a segment crosses, and returns how many those were. */
  cut(from: Vec2Like, to: Vec2Like): number;
}

interface Part {
  /** The system that it belongs to. */
  readonly particles: Particles;
}

/** A point mass. */
export class Point extends Handle {}

export interface Point extends Part, PointSettings {
  /** Assigning it moves the point at once. */
  get position(): Vec2;
  set position(value: Vec2Like);
  /** In units a second. */
  get velocity(): Vec2;
  set velocity(value: Vec2Like);
  /** Where to draw it after `world.advance`. */
  readonly interpolatedPosition: Vec2;
  /** Pushes it through the next `step` or `advance`. */
  applyForce(force: Vec2Like): void;
  /** Pins it, and has it move there in the next step. Unpin it to let go. */
  dragTo(target: Vec2Like): void;
  /** Fixes it to a body, where it is or at a place in the body's frame. */
  attach(body: Body, anchor?: Vec2Like): void;
  /** Frees it from its body, and says whether it had one. */
  detach(): boolean;
}

/** A rod or a spring between two points. */
export class Link extends Handle {}

export interface Link extends Part, LinkSettings {
  /** Its two ends. */
  readonly points: [Point, Point];
}

/** The area that a ring of points keeps. It bursts when its skin is torn or cut. */
export class Area extends Handle {}

export interface Area extends Part {
  /** The ring. */
  readonly points: Point[];
  /** What the ring encloses now. */
  readonly enclosed: number;
  /** What it should enclose. Raise it to pump the ring up. */
  target: number;
}

/** A slot from which a liquid flows. */
export class Emitter extends Handle {}

export interface Emitter extends Part {
  /** Of the middle of the slot. */
  get position(): Vec2;
  set position(value: Vec2Like);
  /** Zero shuts it. */
  get velocity(): Vec2;
  set velocity(value: Vec2Like);
  /** Across the flow. */
  width: number;
}

/** A box that removes the points which enter it. */
export class Drain extends Handle {}

export interface Drain extends Part {
  /** The box. */
  readonly area: Box;
}
