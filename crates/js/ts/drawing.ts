import type { Body } from "./body.js";

/** @internal In the order of `Form` in `src/api/drawing.rs`. */
export const FORMS: readonly Figure["form"][] = ["fill", "line", "loop", "circle", "dot"];

/** @internal In the order of `SUBJECTS` there. */
export const SUBJECTS: readonly Subject[] = [
  "static",
  "kinematic",
  "dynamic",
  "asleep",
  "sensor",
  "constraint",
  "contact",
  "bounds",
  "center",
  "particle",
  "link",
  "area",
  "fluid",
];

/** What a figure shows. The first five are shapes, by the state of their bodies. */
export type Subject =
  | "static"
  | "kinematic"
  | "dynamic"
  | "asleep"
  | "sensor"
  | "constraint"
  | "contact"
  | "bounds"
  | "center"
  | "particle"
  | "link"
  | "area"
  | "fluid";

/** What to draw. `islands` colours each group of bodies that are solved together. */
export type Layer = "shapes" | "constraints" | "particles" | "contacts" | "bounds" | "centers" | "islands";

/** One thing to draw, in the world's coordinates and at its interpolated place. */
export interface Figure {
  /** An area to fill; an open line; a closed one; a disc with its rim; or a mark of a few pixels. */
  readonly form: "fill" | "line" | "loop" | "circle" | "dot";
  /** What it shows. */
  readonly subject: Subject;
  /** A CSS colour that shows on a dark background. */
  readonly color: string;
  /** The body that it belongs to, if any. */
  readonly body: Body | null;
  /** x, y, x, y and so on. For a circle: x, y and the radius. */
  readonly numbers: Float32Array;
}
