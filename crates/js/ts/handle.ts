import type { State } from "./state.js";

/** What can be given to anything as it is made. Both stay in JavaScript: they are not in a saved world. */
export interface Label {
  /** For errors to call it by, and for `world.body(name)`. */
  name?: string;
  /** Anything of your own, such as a sprite. */
  data?: UserData;
}

/** Whatever you have put there. */
// oxlint-disable-next-line typescript/no-explicit-any
export type UserData = any;

/** Something in a world. The world gives the same object for it every time, so compare them with `===`. */
export abstract class Handle {
  /** A number that no other of its kind in the world, or in its system of particles, has had. A saved world keeps it. */
  readonly id: number;
  /** For errors to call it by. */
  name: string | undefined = undefined;
  /** Anything of your own. It can be read even after a removal. */
  data: UserData = undefined;
  readonly #place: Place;

  /** @internal */
  constructor(id: number, place: Place) {
    this.id = id;
    this.#place = place;
    // So that a misspelt property is an error.
    Object.seal(this);
  }

  /** @internal */
  static placeOf(handle: Handle): Place {
    return handle.#place;
  }
}

export interface Handle {
  /** False once it has been removed. Its other members then throw, but for `remove`. */
  readonly exists: boolean;
  /** Takes it out of the world, and says whether it was still there. */
  remove(): boolean;
}

/** @internal */
export interface Place {
  readonly state: State;
  /** Its class, as an index into `CLASSES`. */
  readonly kind: number;
  /** The id of its system of particles, or zero. */
  readonly owner: number;
  /** Its id, or zero if it is from a timeline that a restore has abandoned. */
  id: number;
  /** How many times the world had been stepped when it was first seen, and when it was first found gone. */
  readonly born: number;
  died: number | undefined;
}
