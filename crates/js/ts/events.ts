import type { Body } from "./body.js";
import type { Constraint } from "./constraint.js";
import type { Link, Particles, Point } from "./particles.js";
import type { Shape } from "./shape.js";
import type { Vec2 } from "./vec2.js";

/** Two shapes and their bodies. Any of them may have been removed since, and still has its `data`. */
export interface PairEvent {
  readonly bodyA: Body;
  readonly bodyB: Body;
  readonly shapeA: Shape;
  readonly shapeB: Shape;
}

/** Two shapes that press on each other. */
export interface PressEvent extends PairEvent {
  /** The centre of the pressure. */
  readonly point: Vec2;
  /** From A toward B. */
  readonly normal: Vec2;
}

/** A blow. */
export interface ImpactEvent extends PressEvent {
  /** At which they approached. */
  readonly speed: number;
  readonly impulse: number;
}

/** A contact that is about to be solved. */
export interface PreSolveEvent extends PairEvent {
  readonly velocityA: Vec2;
  readonly velocityB: Vec2;
  /** From A toward B. */
  readonly normal: Vec2;
  readonly points: Vec2[];
  readonly friction: number;
  readonly restitution: number;
  readonly surfaceVelocity: number;
}

/** A point or a link, and a shape. */
export interface ParticleEvent {
  readonly particles: Particles;
  readonly part: Point | Link;
  readonly body: Body;
  readonly shape: Shape;
}

/** What a listener is given, by the name of the event. */
export interface Events {
  /** Before each step, of which one `advance` may take several or none. */
  beforeStep: undefined;
  /** After each step and its events. */
  afterStep: undefined;
  /** Two shapes begin to touch. */
  beginContact: PairEvent;
  /** They part, or one is removed. Every begin gets one end. */
  endContact: PairEvent;
  /** Shape B enters the sensor A. */
  beginSensor: PairEvent;
  /** It leaves, or one is removed. */
  endSensor: PairEvent;
  /** Two shapes strike each other faster than `impactSpeed`. */
  impact: ImpactEvent;
  /** A blow has passed a shape's `breakImpulse`. */
  contactBroken: ImpactEvent;
  /** A contact presses harder than a shape's `forceThreshold`. */
  contactForce: PressEvent & { readonly force: number };
  /** A body falls asleep. */
  sleep: { readonly body: Body };
  /** A body wakes. */
  wake: { readonly body: Body };
  /** A body's motion was not finite, so it was stopped and disabled. */
  setAside: { readonly body: Body };
  /** A constraint was overloaded, and has been removed. */
  constraintBroken: {
    readonly constraint: Constraint;
    readonly bodyA: Body | null;
    readonly bodyB: Body;
    readonly force: Vec2;
    readonly torque: number;
  };
  /** A link has torn, and has been removed. */
  linkTorn: {
    readonly particles: Particles;
    readonly link: Link;
    readonly points: [Point, Point];
    readonly position: Vec2;
  };
  /** A part of a system that has `events` begins to touch a shape. */
  beginParticleContact: ParticleEvent;
  /** They part. */
  endParticleContact: ParticleEvent;
  /** A part of a system that has `events` enters a sensor. */
  beginParticleSensor: ParticleEvent;
  /** It leaves. */
  endParticleSensor: ParticleEvent;
  /**
   * A `hooked` shape comes near another. Return `false` to keep them from colliding.
   *
   * This comes in the middle of a step, when only the event, and the `name` and `data` of what it names, can be read.
   */
  filterPair: PairEvent;
  /**
   * A contact of a `hooked` shape is about to be solved. Return `false` to disable it for this step, or an object with another
   * `friction`, `restitution` or `surfaceVelocity`. This too comes in the middle of a step.
   */
  preSolve: PreSolveEvent;
}

/** @internal */
export const EVENTS: Record<keyof Events, true> = {
  beforeStep: true,
  afterStep: true,
  beginContact: true,
  endContact: true,
  beginSensor: true,
  endSensor: true,
  impact: true,
  contactBroken: true,
  contactForce: true,
  sleep: true,
  wake: true,
  setAside: true,
  constraintBroken: true,
  linkTorn: true,
  beginParticleContact: true,
  endParticleContact: true,
  beginParticleSensor: true,
  endParticleSensor: true,
  filterPair: true,
  preSolve: true,
};
