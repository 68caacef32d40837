import type { Body, BodyOptions } from "./body.js";
import type { Constraint, Softness } from "./constraint.js";
import type { Filter } from "./shape.js";
import type { Vec2Like } from "./vec2.js";

/** Bodies and their constraints. Any such object will do. */
export interface Group {
  bodies: Body[];
  constraints: Constraint[];
}

/** What the shapes of an assembly are made of. */
export interface Stuff extends Partial<Filter> {
  density?: number;
  friction?: number;
}

/** Copies of a body, which stand on the middle of their bottom edge, with a gap between columns and between rows. */
export interface StackOptions {
  body: BodyOptions;
  rows: number;
  position?: Vec2Like;
  gap?: Vec2Like;
}

/** What a world does with many bodies at once. Up is against its gravity. */
export interface Groups {
  /** Copies of a body in rows and columns. */
  addStack(options: StackOptions & { columns: number }): Group;
  /** Copies of a body, with one fewer in each row. */
  addPyramid(options: StackOptions): Group;
  /** Links that hang from their start, or from the body `tieStart`. With `tieStart: null` that end is free. */
  addChain(
    options: Stuff & {
      from: Vec2Like;
      to: Vec2Like;
      links: number;
      thickness?: number;
      tieStart?: Body | null;
      tieEnd?: Body;
      pinEnd?: boolean;
    },
  ): Group;
  /** Planks that are held at both ends. */
  addBridge(options: Stuff & { from: Vec2Like; to: Vec2Like; planks: number; thickness?: number; sag?: number }): Group;
  /** A net with its top left corner at `position`, or when `braced` a jelly. */
  addMesh(
    options: Stuff & {
      position: Vec2Like;
      columns: number;
      rows: number;
      spacing: number;
      knotRadius?: number;
      softness?: Softness;
      braced?: boolean;
      pinTop?: boolean;
    },
  ): Group;
  /** A car from the side, which stands on `position`. The first body is the chassis. To drive, give each constraint a `motor`. */
  addCar(options: Stuff & { position: Vec2Like; length: number; wheelRadius?: number }): Group;
  /** Eleven parts on limited hinges, with the feet at `position`. */
  addRagdoll(options: Stuff & { position: Vec2Like; height: number }): Group;
  /** Newton's cradle, which hangs from `position`. `liftFirst` is an angle. */
  addCradle(
    options: Stuff & { position: Vec2Like; balls: number; radius: number; length: number; liftFirst?: number },
  ): Group;
  /** Copies the bodies and the constraints between them, so that `origin` comes to lie at `position`. */
  copyGroup(
    group: Group,
    options: { position: Vec2Like; origin?: Vec2Like; angle?: number; mirrored?: boolean },
  ): Group;
  /** Moves a group, with the anchors that its constraints have on the world. */
  translateGroup(group: Group, offset: Vec2Like): void;
  /** Turns a group about a point. */
  rotateGroup(group: Group, angle: number, pivot: Vec2Like): void;
  /** Resizes a group about a point. */
  scaleGroup(group: Group, factor: number, pivot: Vec2Like): void;
}
