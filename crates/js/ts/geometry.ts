import type { Vec2Like } from "./vec2.js";

/** Rounds the corners off, and keeps the outer size. */
interface Rounded {
  cornerRadius?: number;
}

/** An outline. Planes, chains, grids and heightfields are terrain, which no dynamic body can have. */
export type Geometry =
  | { type: "circle"; radius: number }
  | ({
      /** Centred on its position. */
      type: "box";
      width: number;
      height: number;
    } & Rounded)
  | {
      /** It lies along x. The two caps add twice the radius to the length. */
      type: "capsule";
      length: number;
      radius: number;
    }
  | ({
      /** In either winding. `padding` grows it on every side. */
      type: "convex";
      vertices: Iterable<Vec2Like>;
      padding?: number;
    } & Rounded)
  | {
      /** It may be concave, and have holes. */
      type: "polygon";
      vertices: Iterable<Vec2Like>;
      holes?: Iterable<Iterable<Vec2Like>>;
    }
  | ({
      /** It has a corner toward +x. */
      type: "regularPolygon";
      sides: number;
      radius: number;
    } & Rounded)
  | ({
      /** The bottom is the side toward −y. */
      type: "trapezoid";
      bottomWidth: number;
      topWidth: number;
      height: number;
    } & Rounded)
  | {
      /** What SVG path data fills, which must be one connected area. Edges stray from curves by `tolerance`, 0.01 by default. */
      type: "svg";
      path: string;
      tolerance?: number;
      fillRule?: "nonzero" | "evenodd";
    }
  | {
      /** A point. */
      type: "particle";
    }
  | {
      /** Centred, and along x. */
      type: "line";
      length: number;
    }
  | {
      /** It fills all that lies toward −y. With y down, turn it by π to make a floor. */
      type: "plane";
    }
  | {
      /** Joined segments. With `oneSided` they block only from the left of the way that they run, as seen with y up. */
      type: "chain";
      vertices: Iterable<Vec2Like>;
      loop?: boolean;
      oneSided?: boolean;
    }
  | {
      /** A tile map: rows of `#` for solid and `.` for empty. The first row starts at its position, and the rest follow toward +y. */
      type: "grid";
      cells: Iterable<string>;
      cellSize: Vec2Like;
    }
  | {
      /** Height `i` stands at x = `i × elementWidth`. It is solid toward −y. */
      type: "heightfield";
      heights: Iterable<number>;
      elementWidth: number;
    };

/** An outline at a place: in its body's frame for a shape, and otherwise in the world. */
export type PlacedGeometry = Geometry & { position?: Vec2Like; angle?: number };
