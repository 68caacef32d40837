import type { Body } from "./body.js";
import { Handle, type Label } from "./handle.js";
import type { Vec2, Vec2Like } from "./vec2.js";

/** How something gives: in N/m and N·s/m; with the same feel whatever the bodies weigh; or by p2's numbers. */
export type Softness =
  | "rigid"
  | { stiffness: number; damping?: number }
  | { hertz: number; dampingRatio: number }
  | { stiffness: number; relaxation: number };

/** It keeps a `speed`, or with a `target` goes there at up to that speed. For a rotation, the force is a torque. */
export interface Motor {
  readonly speed: number;
  /** It may be `Infinity`. */
  readonly maxForce: number;
  /** An angle, a translation or a length. */
  readonly target?: number | null;
}

/** The least and the greatest angle, translation or length. Either may be infinite. */
export type Limits = readonly [lower: number, upper: number];

/** What any constraint can be given as it is made, and later. */
export interface ConstraintSettings {
  /** Whether the two bodies collide. By default they do only on springs, cables and targets. */
  collideConnected: boolean;
  /** Of all that would be rigid. */
  softness: Softness;
  /** Past this force or torque it gives way, and keeps pulling. */
  maxForce: number;
  /** After a step in which it bears more, it is removed, with a `constraintBroken` event. */
  breakForce: number;
  /** The same for a torque. */
  breakTorque: number;
}

interface Joining extends Partial<ConstraintSettings>, Label {
  /** By default, the fixed world. */
  bodyA?: Body | null;
  bodyB: Body;
}

/** Points in the frames of the two bodies. */
interface LocalAnchors {
  localAnchorA?: Vec2Like;
  localAnchorB?: Vec2Like;
}

interface Turning {
  /** The angle of B less that of A at which its own angle is zero. By default, as they stand. */
  zeroAngle?: number;
}

interface Pivot extends LocalAnchors, Turning {
  /** A point of the world, in place of the local anchors. By default, the origin of B. */
  anchor?: Vec2Like;
}

/** Points of the world, in place of the local anchors. By default, the bodies' origins. */
interface Ends extends LocalAnchors {
  anchorA?: Vec2Like;
  anchorB?: Vec2Like;
}

/** The axis is in the world, or in A's frame. The translation counts from where B is, or with `zeroAtAnchor` from A's anchor. */
type Sliding = Pivot & ({ axis: Vec2Like } | { localAxis: Vec2Like }) & { zeroAtAnchor?: boolean };

interface Driven {
  limits?: Limits | null;
  motor?: Motor | null;
}

/** A new joint or spring. */
export type ConstraintOptions = Joining &
  (
    | ({
        /** A hinge. */
        type: "revolute";
      } & Pivot &
        Driven)
    | ({
        /** A slider. With `lockRotation: false`, B may turn. */
        type: "prismatic";
        lockRotation?: boolean;
      } & Sliding &
        Driven)
    | ({
        /** B spins on a sprung strut. The limits bound the strut, and the motor drives the spin. */
        type: "wheel";
        suspension?: Softness;
      } & Sliding &
        Driven)
    | ({
        /** A weld. */
        type: "lock";
      } & Pivot)
    | ({
        /** B turns `ratio` times as far as A. */
        type: "gear";
        ratio?: number;
      } & Turning)
    | ({
        /** A rod, by default of the present length. With the limits `[0, length]` it is a rope, and with a motor a winch. */
        type: "distance";
        length?: number;
      } & Ends &
        Driven)
    | ({
        /** A cord over two fixed wheels. B's side counts `ratio` times in its length. */
        type: "pulley";
        groundAnchorA: Vec2Like;
        groundAnchorB: Vec2Like;
        ratio?: number;
        length?: number;
      } & Ends)
    | ({
        /** A rope that wraps round the shapes in the groups of `mask`. It is laid through the points `via`. */
        type: "cable";
        via?: Iterable<Vec2Like>;
        length?: number;
        motor?: Motor;
        mask?: number;
      } & Ends)
    | {
        /** Pulls a point of B softly toward a `target`. */
        type: "target";
        maxForce: number;
        anchor?: Vec2Like;
        localAnchorB?: Vec2Like;
        target?: Vec2Like;
      }
    | ({
        /** In N/m and N·s/m. The rest length is the present one by default. */
        type: "spring";
        stiffness: number;
        damping?: number;
        restLength?: number;
      } & Ends)
    | ({
        /** In N·m/rad and N·m·s/rad. */
        type: "rotationalSpring";
        stiffness: number;
        damping?: number;
        restAngle?: number;
      } & Turning)
    | {
        /** A wheel of B, seen from above. It skids past a side force of `grip`. */
        type: "tire";
        grip: number;
        position?: Vec2Like;
        steering?: number;
        engineForce?: number;
        brakeForce?: number;
        topSpeed?: number;
      }
    | {
        /** Slows B as it slides on a floor, seen from above. */
        type: "groundFriction";
        deceleration: number;
      }
  );

/** A joint or a spring. A property that only other types have reads as `undefined`, and cannot be assigned. */
export class Constraint extends Handle {}

export interface Constraint extends ConstraintSettings {
  /** As it was made. */
  readonly type: ConstraintOptions["type"];
  /** `null` for the fixed world. */
  readonly bodyA: Body | null;
  /** The body that `force` and `torque` act on. */
  readonly bodyB: Body;
  /** How far B has turned against A since it was made. It counts whole turns. */
  readonly angle: number;
  /** How far B has moved along its axis, or its length, if it has either. */
  readonly translation: number | null;
  /** The mean over the last step. */
  readonly force: Vec2;
  /** The mean over the last step, about the anchor. */
  readonly torque: number;
  /** For a cable: the points to draw it through. */
  readonly path: Vec2[] | null;
  /** The names of its equations. */
  readonly equations: string[];
  /** Of a hinge, a slider, a wheel or a rod. */
  limits?: Limits | null;
  /** Of a hinge, a slider, a wheel, a rod or a cable. Assign a whole new one, or `null`. */
  motor?: Motor | null;
  /** Of a slider. */
  lockRotation?: boolean;
  /** Of a rod, a pulley or a cable. */
  length?: number | null;
  /** Of a gear or a pulley. */
  ratio?: number;
  /** Of a wheel. */
  suspension?: Softness;
  /** Where a target pulls to. */
  get target(): Vec2 | undefined;
  set target(value: Vec2Like);
  /** Of a spring. */
  stiffness?: number;
  /** Of a spring. */
  damping?: number;
  /** Of a spring. */
  restLength?: number | null;
  /** Of a rotational spring. */
  restAngle?: number;
  /** Of ground friction. */
  deceleration?: number;
  /** Of a tire, in B's frame. */
  get position(): Vec2 | undefined;
  set position(value: Vec2Like);
  /** Of a tire: the angle in B's frame along which it rolls. */
  steering?: number;
  /** Of a tire. */
  grip?: number;
  /** Of a tire. */
  engineForce?: number;
  /** Of a tire. */
  brakeForce?: number;
  /** Of a tire. */
  topSpeed?: number | null;
  /** What one of its equations bears. */
  equationForce(name: string): number;
  /** Switches one of its equations off, or back on. */
  setEquationEnabled(name: string, enabled: boolean): void;
  /** Makes one of its equations soft, as for a rubber stop on `"limits"`. */
  setEquationSoftness(name: string, softness: Softness): void;
}
