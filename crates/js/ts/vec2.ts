/** A point or a direction, as `[x, y]` or as `{ x, y }`. */
export type Vec2Like = ArrayLike<number> | { readonly x: number; readonly y: number };

/**
 * A point or a direction that the engine gives. Read it as `v.x` and `v.y`, or as `const [x, y] = v`.
 *
 * It is a frozen copy. To move a body, assign its whole `position`.
 */
export class Vec2 {
  readonly x: number;
  readonly y: number;

  constructor(x: number, y: number) {
    this.x = x;
    this.y = y;
    Object.freeze(this);
  }

  /** The same as `x`. */
  get 0(): number {
    return this.x;
  }

  /** The same as `y`. */
  get 1(): number {
    return this.y;
  }

  /** Gives `x`, then `y`. */
  [Symbol.iterator](): IterableIterator<number> {
    return [this.x, this.y].values();
  }

  /** As in `(1, 2.5)`. */
  toString(): string {
    return `(${this.x}, ${this.y})`;
  }
}

/** A box along the axes. Any two opposite corners will do. */
export interface BoxLike {
  min: Vec2Like;
  max: Vec2Like;
}

/** A box along the axes, by its least and its greatest corner. */
export interface Box {
  readonly min: Vec2;
  readonly max: Vec2;
}
