import type { Body } from "./body.js";
import type { Constraint } from "./constraint.js";
import { Handle, type Label } from "./handle.js";
import type { Filter, Shape } from "./shape.js";
import type { Box, BoxLike, Vec2, Vec2Like } from "./vec2.js";

/** What a character can be given as it is made, and later. */
export interface CharacterSettings {
  /** It has no ground, and slides along everything. That is the default where there is no gravity. */
  topDown: boolean;
  /** In radians, 50° by default. Steeper ground is a wall. */
  maxSlope: number;
  /** The highest step that it walks up: a fifth of its height by default. */
  stepHeight: number;
  /** The deepest step that it walks down. With zero it flies off ramps. */
  snapDistance: number;
  /** Infinite by default. */
  groundAcceleration: number;
  /** Infinite by default. */
  airAcceleration: number;
  /** How many seconds early or late a jump may be asked for: 0.1 by default. */
  jumpGrace: number;
  /** The most that it pushes a body with. */
  pushForce: number;
  /** The grip that it has on any ground. From 0.25 on it never slips. */
  leastFriction: number;
}

/** A new character. Its body gets the same name and data. */
export interface CharacterOptions extends Partial<CharacterSettings>, Partial<Filter>, Label {
  width: number;
  height: number;
  /** A capsule by default. */
  shape?: "capsule" | "box";
  /** Of its centre. */
  position?: Vec2Like;
  /** With which it takes blows, and weighs things down. Width times height by default. */
  mass?: number;
  /** Against the world's gravity by default. */
  up?: Vec2Like;
  /** As strong as the world's by default. */
  gravity?: number;
}

/** What a character stands on, or has run into. */
export interface Touch {
  readonly body: Body;
  readonly shape: Shape;
  readonly point: Vec2;
  /** Toward the character. */
  readonly normal: Vec2;
}

/** A player or an enemy, which goes where it is told until something strikes it. */
export class Character extends Handle {}

export interface Character extends CharacterSettings {
  /** Read its position from this. */
  readonly body: Body;
  /** Its own velocity. Assign it for a double jump, a dash, a ladder, or a move seen from above. */
  get velocity(): Vec2;
  set velocity(value: Vec2Like);
  /** `null` to follow the world's gravity. */
  get up(): Vec2 | null;
  set up(value: Vec2Like | null);
  /** How strongly it falls, or `null` to follow the world's gravity. */
  gravity: number | null;
  /** Whether it stands on something. */
  readonly grounded: boolean;
  /** What it stands on. */
  readonly ground: Touch | null;
  /** A wall that it has run into in the last step. */
  readonly wall: Touch | null;
  /** A ceiling that it has run into in the last step. */
  readonly ceiling: Touch | null;
  /** All that it has run into in the last step. */
  readonly touches: Touch[];
  /** Whether it is squeezed with no way out. */
  readonly crushed: boolean;
  /** Whether it is lower than it stands. */
  readonly crouching: boolean;
  /** Whether there is room to stand up. */
  readonly canStand: boolean;
  /** What is left of the blows that it has taken. */
  readonly knockBack: Vec2;
  /** Walks until told otherwise. Positive is toward +x. */
  walk(speed: number): void;
  /** Jumps if it is on the ground, to a height of speed² / 2g. */
  jump(speed: number): void;
  /** Takes this height, with its feet in place. */
  crouch(height: number): void;
  /** Stands up as soon as there is room. */
  stand(): void;
  /** Drops through the one-way platform underfoot. */
  dropThrough(): void;
  /** Moves it at once, and stops it. */
  teleport(position: Vec2Like): void;
}

/** A new vehicle. */
export interface VehicleOptions extends Label {
  /** A dynamic body. */
  chassis: Body;
  /** In the frame of the chassis, toward +x by default. */
  forward?: Vec2Like;
}

/** A car seen from above: the front tire steers, the rear one drives, and both brake. Removing it leaves the chassis. */
export class Vehicle extends Handle {}

export interface Vehicle {
  /** The body that it drives. */
  readonly chassis: Body;
  /** The front one, and the rear one. */
  readonly tires: [Constraint, Constraint];
  /** Forward. */
  readonly speed: number;
  /** Turns the front tire to this angle. */
  steer(angle: number): void;
  /** Sets the force of the engine. A negative one reverses. */
  drive(force: number): void;
  /** Sets the force of the brakes. */
  brake(force: number): void;
  /** Sets the side force past which each tire skids. */
  setGrip(front: number, rear: number): void;
  /** Sets the speed past which the engine does not drive it. */
  setTopSpeed(speed: number | null): void;
}

/** A new field. It acts on the shapes and the particles in the groups of its `mask`. */
export type FieldOptions = Label & { mask?: number } & (
    | {
        /** Floats things. For water that splashes, use particles with a `fluid`. */
        type: "water";
        area: BoxLike;
        density: number;
        drag?: number;
        flow?: Vec2Like;
      }
    | {
        /** Pushes with ½ · density · speed² · width, everywhere by default. */
        type: "wind";
        velocity: Vec2Like;
        density?: number;
        area?: BoxLike;
      }
    | {
        /** Pulls with `acceleration` at `radius`, and by the inverse square beyond, unless it is `uniform`. */
        type: "pointGravity";
        center: Vec2Like;
        radius: number;
        acceleration: number;
        range?: number;
        uniform?: boolean;
      }
  );

/** A lasting force in a place. A property that only other types have reads as `null`, and cannot be assigned. */
export class Field extends Handle {}

export interface Field {
  /** As it was made. */
  readonly type: FieldOptions["type"];
  /** Of water or wind. */
  get area(): Box | null;
  set area(value: BoxLike);
  /** Of wind. */
  get velocity(): Vec2 | null;
  set velocity(value: Vec2Like);
  /** Of point gravity. */
  get center(): Vec2 | null;
  set center(value: Vec2Like);
  /** Of point gravity. */
  get acceleration(): number | null;
  set acceleration(value: number);
}
