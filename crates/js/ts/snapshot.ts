import type { Tables } from "./registry.js";
import { State } from "./state.js";

/** All of a world at one moment, for `world.restore`. Drop it when it is no longer needed. */
export class Snapshot {
  readonly #origin: State;
  readonly #copy: State;
  #tables: Tables;

  /** @internal */
  constructor(origin: State) {
    this.#origin = origin;
    this.#copy = new State(origin.engine.copy(), origin.isScene);
    this.#tables = origin.registry.share();
  }

  /** @internal */
  static isOf(snapshot: unknown, state: State): snapshot is Snapshot {
    return snapshot instanceof Snapshot && snapshot.#origin === state;
  }

  /** @internal */
  overwrite(): this {
    this.#copy.engine.copyFrom(this.#origin.engine);
    this.#tables = this.#origin.registry.share();
    return this;
  }

  /** @internal */
  restore(): void {
    this.#origin.engine.copyFrom(this.#copy.engine);
    this.#origin.registry.restore(this.#tables);
    this.#origin.tidy();
  }
}
