// Gives back the memory of worlds and snapshots that have been dropped.
//
// Finalizers do that, but run only between tasks. A loop that makes worlds and never yields, as a genetic algorithm does, would
// run out of memory. So when that grows, the older worlds are put away as saved bytes, which the garbage collector can free at
// any time. One that is used after all is loaded again, and goes on bit for bit.

import { Engine, memory } from "./engine.js";

/** In bytes. While the memory is smaller, what has been dropped may wait for its finalizer. */
const ROOMY = 128 * 2 ** 20;

/** So many of the newest are never put away. */
const KEPT = 16;

/** Those that are in the module's memory, oldest first. */
const residents = new Set<Slot>();
const finalizers = new FinalizationRegistry<Slot>((slot) => slot.evict());
let sizeAtSweep = ROOMY;

/** A world in the module's memory, or put away. It must not refer to its owner, whose end it waits for. */
export class Slot {
  /** The actions of a scene are not in a saved world, so one with a scene is never put away. */
  readonly isScene: boolean;
  /** It is being stepped. */
  isBusy = false;
  #content: Engine | Uint8Array;

  constructor(engine: Engine, owner: object, isScene: boolean) {
    this.isScene = isScene;
    this.#content = engine;
    if (memory.buffer.byteLength > sizeAtSweep) {
      for (const slot of [...residents].slice(0, -KEPT)) {
        if (!slot.isScene && !slot.isBusy) slot.evict((slot.#content as Engine).save());
      }
      sizeAtSweep = memory.buffer.byteLength;
    }
    this.#admit(owner);
  }

  open(owner: object): Engine {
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
