import type { Body, BodyOptions, CarveOptions } from "./body.js";
import { defineMembers } from "./classes.js";
import type { Constraint, ConstraintOptions } from "./constraint.js";
import type { Figure, Layer } from "./drawing.js";
import { Engine } from "./engine.js";
import { EVENTS, type Events } from "./events.js";
import { errorOf, Fault } from "./fault.js";
import type { Character, CharacterOptions, Field, FieldOptions, Vehicle, VehicleOptions } from "./gameplay.js";
import type { PlacedGeometry } from "./geometry.js";
import type { Groups } from "./groups.js";
import type { Particles, ParticlesOptions } from "./particles.js";
import type { Queries } from "./queries.js";
import type { ContactMaterial } from "./shape.js";
import { Snapshot } from "./snapshot.js";
import { type Listener, State } from "./state.js";
import type { BoxLike, Vec2, Vec2Like } from "./vec2.js";

/** `auto` is exact for the links that need it and soft for the rest; `soft` is the fastest; `spook` is p2's. */
export type SolverName = "auto" | "soft" | "direct" | "spook";

/** A solver by name, or with its settings. */
export type Solver =
  | SolverName
  | { name?: "auto" | "soft" | "direct"; substeps?: number }
  | { name: "spook"; iterations?: number; tolerance?: number; islandSplitting?: boolean };

/** A new world. It is in metres with y up, unless it has `pixelsPerMeter`. */
export interface WorldOptions {
  /** Makes it a world in pixels, with y down. It scales the defaults, and never a value that you give. */
  pixelsPerMeter?: number;
  /** 9.82 m/s² downward by default. */
  gravity?: Vec2Like;
  /** The length of a step: 1/60 s by default. */
  dt?: number;
  /** `auto` by default. */
  solver?: Solver;
  /** The most steps that one `advance` takes: 8 by default. */
  maxSteps?: number;
  /** A cap on dynamic bodies: 500 m/s by default. */
  maxSpeed?: number;
  /** A cap on dynamic bodies: 250 rad/s by default. */
  maxAngularSpeed?: number;
  /** Whether bodies at rest stop being simulated, as they do by default. */
  allowSleep?: boolean;
  /** How slow bodies must be to fall asleep: 0.05 m/s by default. */
  sleepSpeed?: number;
  /** For how long: 0.5 s by default. */
  sleepTime?: number;
  /** The slowest blow that makes an `impact` event: 1 m/s by default. */
  impactSpeed?: number;
}

/** Gives what is thrown the name of the call. */
function attempt<T>(call: string, action: () => T): T {
  try {
    return action();
  } catch (thrown) {
    throw errorOf(thrown, call);
  }
}

function bytesOf(data: unknown): Uint8Array {
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (data instanceof ArrayBuffer) return new Uint8Array(data);
  throw Fault.expected("bytes", data);
}

/**
 * Bodies, joints and particles, and the clock that moves them. There is nothing to free: drop it when you are done.
 *
 * ```js
 * const world = new World();
 * world.addBody({ type: "static", shape: { type: "plane" } });
 * const ball = world.addBody({ position: [0, 10], shape: { type: "circle", radius: 1 } });
 * world.advance(1 / 60);
 * ```
 */
export class World {
  readonly #state: State;

  constructor(options?: WorldOptions) {
    this.#state =
      options instanceof State ? options : attempt("new World", () => new State(Engine.create(options), false));
    // So that a misspelt property is an error. A subclass adds its own.
    if (new.target === World) Object.seal(this);
  }

  static {
    defineMembers(World, (world) => world.#state);
  }

  static #of(state: State): World {
    return new World(state as WorldOptions);
  }

  /** Opens what `save` wrote, here or in Rust. Everything has its old `id`. */
  static load(bytes: ArrayBufferView | ArrayBuffer): World {
    return attempt("World.load", () => World.#of(new State(Engine.load(bytesOf(bytes)), false)));
  }

  /** Opens the text of a scene file. Its actions take place as the world is stepped, and its things have their names. */
  static fromScene(text: string): World {
    return attempt("World.fromScene", () => {
      if (typeof text !== "string") throw Fault.expected("the text of a scene file", text);
      return World.#of(new State(Engine.fromScene(text), true).nameAll());
    });
  }

  /** Takes exactly one step, of `dt` seconds. */
  step(): void;
  step(...surplus: unknown[]): void {
    if (surplus.length > 0)
      throw new Error("world.step: it takes no time; use world.advance(seconds), or set world.dt");
    this.#state.advance("step");
  }

  /** Lets a frame's time pass: takes the whole steps that are due, and keeps the rest. Returns how many it took. */
  advance(seconds: number): number {
    if (typeof seconds !== "number") throw errorOf(Fault.expected("a number of seconds", seconds), "world.advance");
    return this.#state.advance("advance", seconds);
  }

  /**
   * Adds a listener, and returns a function that removes it. Listeners may edit the world.
   *
   * If one throws, the other listeners and the steps go on, and `step` or `advance` then throws the first error.
   */
  on<E extends keyof Events>(event: E, listener: (details: Events[E]) => unknown): () => void {
    const { listeners } = this.#check("world.on", event, listener);
    listeners.set(event, [...new Set(listeners.get(event)).add(listener as Listener)]);
    return () => this.off(event, listener);
  }

  /** Removes a listener. */
  off<E extends keyof Events>(event: E, listener: (details: Events[E]) => unknown): void {
    const { listeners } = this.#check("world.off", event, listener);
    const others = listeners.get(event)?.filter((other) => other !== listener) ?? [];
    if (others.length > 0) listeners.set(event, others);
    else listeners.delete(event);
  }

  #check(call: string, event: string, listener: unknown): State {
    if (!Object.hasOwn(EVENTS, event))
      throw errorOf(Fault.expected(`one of ${Object.keys(EVENTS).join(", ")}`, event), call);
    if (typeof listener !== "function") throw errorOf(Fault.expected("a function", listener), call);
    return this.#state;
  }

  /** The first body with this name or id. It searches them all. */
  body(nameOrId: string | number): Body | undefined {
    return this.bodies.find((body) => body.name === nameOrId || body.id === nameOrId);
  }

  /** The first constraint with this name or id. It searches them all. */
  constraint(nameOrId: string | number): Constraint | undefined {
    return this.constraints.find((constraint) => constraint.name === nameOrId || constraint.id === nameOrId);
  }

  /** The world as it stands. Overwriting an earlier snapshot copies only what has changed since. */
  snapshot(overwrite?: Snapshot): Snapshot {
    return attempt("world.snapshot", () => (overwrite ? this.#own(overwrite).overwrite() : new Snapshot(this.#state)));
  }

  /** Goes back to a snapshot, bit for bit. What has been removed since works again, and what has been added is gone. */
  restore(snapshot: Snapshot): void {
    attempt("world.restore", () => this.#own(snapshot).restore());
  }

  #own(snapshot: unknown): Snapshot {
    if (Snapshot.isOf(snapshot, this.#state)) return snapshot;
    throw Fault.expected("a snapshot of this world", snapshot);
  }

  /** The world as bytes, for `World.load`. They hold no names, data or listeners, and none of a scene's actions. */
  save(): Uint8Array {
    return attempt("world.save", () => this.#state.engine.save());
  }
}

export interface World extends Queries, Groups {
  /** The acceleration of dynamic bodies. */
  get gravity(): Vec2;
  set gravity(value: Vec2Like);
  /** With `false`, gravity keeps its value and does not act. */
  gravityEnabled: boolean;
  /** The length of a step, in seconds. */
  dt: number;
  /** Makes `advance` run in slow motion, or fast, with steps of the same length. */
  timeScale: number;
  /** Whether bodies at rest stop being simulated. */
  allowSleep: boolean;
  /** It can be swapped at any time. */
  get solver(): SolverName;
  set solver(value: Solver);
  /** What holds for every pair of shapes that has no contact material of its own. */
  defaultContactMaterial: ContactMaterial;
  /** 1 for a world in metres. */
  readonly pixelsPerMeter: number;
  /** The sum of the steps taken, in seconds. */
  readonly time: number;
  /** How many steps have been taken. */
  readonly steps: number;
  /** Counts of what it holds, and of what the solver did. */
  readonly stats: Record<
    "bodies" | "awakeBodies" | "shapes" | "constraints" | "contacts" | "substeps" | "iterations",
    number
  >;
  /** In the order of `poses`. A new body may take the place of one that was removed. */
  readonly bodies: readonly Body[];
  /** Joints and springs. */
  readonly constraints: readonly Constraint[];
  /** Its characters. */
  readonly characters: readonly Character[];
  /** Its water, wind and point gravity. */
  readonly fields: readonly Field[];
  /** Its ropes, cloth, grains and liquids. */
  readonly particleSystems: readonly Particles[];
  /** The bodies whose sprites may need moving after the last `step` or `advance`. */
  movedBodies(): Body[];
  /** The interpolated x, y and angle of each of `bodies` in turn. The array is yours to keep. */
  poses(): Float32Array;
  /** What to draw of an area: by default the shapes, the constraints and the particles. */
  figures(area: BoxLike, options?: { layers?: Iterable<Layer> }): Figure[];
  /** A fingerprint of all that decides how it moves, as 16 hex digits. It is the same on every platform, and in Rust. */
  stateHash(): string;
  /** Sets what holds where shapes of two materials meet. */
  setContactMaterial(a: string, b: string, options: ContactMaterial): void;
  /** Lets two bodies pass through each other, or collide again. */
  setCollisionBetween(a: Body, b: Body, collide: boolean): void;
  /** Moves everything so that a point becomes the origin. */
  shiftOrigin(origin: Vec2Like): void;
  /** Adds a body, which is dynamic by default. */
  addBody(options: BodyOptions): Body;
  /** Adds a joint or a spring. */
  addConstraint(options: ConstraintOptions): Constraint;
  /** Adds a character, with a body of its own. */
  addCharacter(options: CharacterOptions): Character;
  /** Puts tires on a body, for a game that is seen from above. */
  addVehicle(options: VehicleOptions): Vehicle;
  /** Adds water, wind or point gravity. */
  addField(options: FieldOptions): Field;
  /** Adds an empty system of particles. */
  addParticles(options?: ParticlesOptions): Particles;
  /** Takes hold of the dynamic body at a point, as with the mouse. Assign the `target` of the result, and `remove` it to let go. */
  grab(point: Vec2Like, options?: { reach?: number; maxForce?: number; mask?: number }): Constraint | null;
  /** Throws what is within `radius` away from `center`. The groups `blockedBy` give cover. A `strength` is from 0 to 1. */
  explode(options: {
    center: Vec2Like;
    radius: number;
    impulse: number;
    mask?: number;
    blockedBy?: number;
  }): { body: Body; strength: number; impulse: Vec2; point: Vec2 }[];
  /** Takes an outline out of every body. Returns the new bodies that have come loose. */
  carve(shape: PlacedGeometry, options?: CarveOptions): Body[];
  /** Cuts every dynamic body that a segment goes through. Returns the pieces of each. */
  slice(from: Vec2Like, to: Vec2Like, options?: { mask?: number }): Body[][];
  /** Removes all that is in it. Settings, contact materials and listeners stay. */
  clear(): void;
}
