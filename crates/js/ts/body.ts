import type { Constraint } from "./constraint.js";
import type { Character, Vehicle } from "./gameplay.js";
import type { PlacedGeometry } from "./geometry.js";
import { Handle, type Label } from "./handle.js";
import type { Shape, ShapeOptions } from "./shape.js";
import type { Box, Vec2, Vec2Like } from "./vec2.js";

/** What a body can be given as it is made, and later. */
export interface BodySettings {
  /** `dynamic`, the default, obeys forces; `static` never moves; `kinematic` keeps its velocity whatever it hits. */
  type: "dynamic" | "static" | "kinematic";
  /** In radians, from +x toward +y. It counts whole turns. */
  angle: number;
  /** In radians a second. */
  angularVelocity: number;
  /** A rate: its speed falls by a factor of e in 1 / `linearDamping` seconds. The default is 0. */
  linearDamping: number;
  /** The same for its spin. */
  angularDamping: number;
  /** Multiplies gravity for it. */
  gravityScale: number;
  /** It does not move along x. */
  fixedX: boolean;
  /** It does not move along y. */
  fixedY: boolean;
  /** It does not turn. */
  fixedRotation: boolean;
  /** No fast body tunnels. A bullet does not overlap another moving body for a step either. */
  bullet: boolean;
  /** Whether it may fall asleep at rest. */
  allowSleep: boolean;
  /** With `false` it neither moves nor collides, and its constraints do nothing. */
  enabled: boolean;
  /** It holds still, and keeps its velocity for later. */
  frozen: boolean;
}

/** A new body. */
export interface BodyOptions extends Partial<BodySettings>, Label {
  /** Its only shape, or its first. */
  shape?: ShapeOptions;
  /** Any number of shapes, rigidly joined. */
  shapes?: Iterable<ShapeOptions>;
  /** Of its origin: the frame that its shapes are placed in. */
  position?: Vec2Like;
  /** Of its centre of mass. */
  velocity?: Vec2Like;
  /** By default, area times density. The shapes still decide how it is spread. */
  mass?: number;
  /** About its centre of mass. By default, that of its shapes. */
  inertia?: number;
  /** In its own frame. By default, that of its shapes. */
  localCenterOfMass?: Vec2Like;
  /** It starts asleep. */
  asleep?: boolean;
}

/** Where a body touches another. */
export interface Contact {
  /** Its own shape. */
  readonly shape: Shape;
  readonly otherShape: Shape;
  readonly otherBody: Body;
  /** Toward the other shape. */
  readonly normal: Vec2;
  /** One or two. */
  readonly points: Vec2[];
  /** Along the normal, over the last step. */
  readonly impulse: number;
}

/** For what takes an outline out of bodies. */
export interface CarveOptions {
  /** Only shapes in these groups are carved. */
  mask?: number;
  /** Parts of ground that have come loose fall, if their area is no larger. */
  loosenUpTo?: number;
}

/** A rigid body. Assigning a property wakes whatever that affects. */
export class Body extends Handle {}

export interface Body extends BodySettings {
  /** Of its origin. Assigning it moves the body at once. */
  get position(): Vec2;
  set position(value: Vec2Like);
  /** Of its centre of mass. */
  get velocity(): Vec2;
  set velocity(value: Vec2Like);
  /** Assign `null` to go back to that of its shapes. */
  get mass(): number;
  set mass(value: number | null);
  /** About its centre of mass. Assign `null` to go back to that of its shapes. */
  get inertia(): number;
  set inertia(value: number | null);
  /** In its own frame. Assign `null` to go back to that of its shapes. */
  get localCenterOfMass(): Vec2;
  set localCenterOfMass(value: Vec2Like | null);
  /** Where to draw it after `world.advance`. */
  readonly interpolatedPosition: Vec2;
  /** How to draw it turned after `world.advance`, from −π to π. */
  readonly interpolatedAngle: number;
  /** In the world. */
  readonly centerOfMass: Vec2;
  /** Of its motion and its spin. */
  readonly kineticEnergy: number;
  /** The box around its shapes. */
  readonly aabb: Box;
  /** Whether it is at rest, and costs nothing. */
  readonly asleep: boolean;
  /** In the order in which they were added. */
  readonly shapes: Shape[];
  /** Those that it is part of. */
  readonly constraints: Constraint[];
  /** The character whose body it is. */
  readonly character: Character | null;
  /** The vehicle whose chassis it is. */
  readonly vehicle: Vehicle | null;
  /** What it touches now. */
  contacts(): Contact[];
  /** A point of its frame, in the world. */
  toWorld(point: Vec2Like): Vec2;
  /** A point of the world, in its frame. */
  toLocal(point: Vec2Like): Vec2;
  /** The velocity of its part that lies at a point of the world. */
  velocityAt(point: Vec2Like): Vec2;
  /** Pushes it through the next `step` or `advance`, at a point of the world or else at its centre of mass. */
  applyForce(force: Vec2Like, point?: Vec2Like): void;
  /** Strikes it, at a point of the world or else at its centre of mass. */
  applyImpulse(impulse: Vec2Like, point?: Vec2Like): void;
  /** As `applyForce`, with the force and the point in its own frame. */
  applyLocalForce(force: Vec2Like, point?: Vec2Like): void;
  /** As `applyImpulse`, with the impulse and the point in its own frame. */
  applyLocalImpulse(impulse: Vec2Like, point?: Vec2Like): void;
  /** Turns it through the next `step` or `advance`. */
  applyTorque(torque: number): void;
  /** Spins it at once. */
  applyAngularImpulse(impulse: number): void;
  /** For a kinematic body: gives it the velocity that takes it there, so that it pushes and carries. */
  moveTo(position: Vec2Like, angle?: number): void;
  /** Moves it at once, with all that is joined to it, and turns their velocities along. */
  teleport(position: Vec2Like, angle?: number): void;
  /** Resizes its shapes about its origin, by one factor or by one for each of its axes. */
  scale(factors: number | Vec2Like): void;
  /** Wakes it, and all that it touches. */
  wake(): void;
  /** Puts it to sleep with all that it touches, and says whether it could. */
  sleep(): boolean;
  /** Gives it another shape. */
  addShape(options: ShapeOptions): Shape;
  /** Takes an outline out of it. Returns the new bodies that have come loose. */
  carve(shape: PlacedGeometry, options?: CarveOptions): Body[];
  /** Adds an outline where it has nothing yet. */
  fill(shape: PlacedGeometry): void;
  /** Cuts it where a segment goes in and comes out again. Returns the pieces, of which the heaviest is this body. */
  slice(from: Vec2Like, to: Vec2Like, options?: { mask?: number }): Body[];
  /** Breaks it into about so many dynamic `pieces`, up to 256, the smallest round a `point`. `seed` picks the pattern. */
  shatter(options: { point: Vec2Like; pieces: number; seed?: number }): Body[];
}
