// Gives back the memory of worlds and snapshots that have been dropped.
//
// Finalizers do that, but run only between tasks. A loop that makes worlds and never yields, as a genetic algorithm does, would
// run out of memory. So as the heap grows, idle worlds are put away as saved bytes, which the garbage collector can free at any
// time. One that is used after all is loaded again, and goes on bit for bit.

import { Engine } from "./engine.js";

/** In bytes: how far the heap may grow between two sweeps. */
const ROOM = 16 * 2 ** 20;

/** Those that are in the module's memory. */
const residents = new Set<Slot>();
const finalizers = new FinalizationRegistry<Slot>((slot) => slot.evict());

/** In bytes: the least that the heap has held since the last sweep. */
let lowest = 0;

/** A world in the module's memory, or put away. It must not refer to its owner, whose end it waits for. */
export class Slot {
  /** The actions of a scene are not in a saved world, so one with a scene is never put away. */
  readonly isScene: boolean;
  /** It is being stepped. */
  isBusy = false;
  /** It has not been used since the last sweep. */
  #isIdle = false;
  #content: Engine | Uint8Array;

  constructor(engine: Engine, owner: object, isScene: boolean) {
    this.isScene = isScene;
    this.#content = engine;
    lowest = Math.min(lowest, Engine.allocated());
    if (Engine.allocated() > lowest + ROOM) {
      for (const slot of residents) {
        if (slot.#isIdle && !slot.isScene && !slot.isBusy) slot.evict((slot.#content as Engine).save());
        slot.#isIdle = true;
      }
      lowest = Engine.allocated();
    }
    this.#admit(owner);
  }

  open(owner: object): Engine {
    this.#isIdle = false;
    if (this.#content instanceof Engine) return this.#content;
    this.#content = Engine.load(this.#content);
    this.#admit(owner);
    return this.#content;
  }

  evict(bytes: Uint8Array = new Uint8Array()): void {
    residents.delete(this);
    finalizers.unregister(this);
    (this.#content as Engine).free();
    this.#content = bytes;
  }

  #admit(owner: object): void {
    residents.add(this);
    finalizers.register(owner, this, this);
  }
}
