// All that belongs to one world, and the way into the engine.

import type { Engine } from "./engine.js";
import { errorOf } from "./fault.js";
import { Handle, type Place } from "./handle.js";
import { Registry } from "./registry.js";
import { Slot } from "./slot.js";

/** By the number that Rust knows them by. `classes.ts` fills it in. */
export const CLASSES: (new (id: number, place: Place) => Handle)[] = [];

export type Listener = (details: unknown) => unknown;

/** The world that the engine is working for. */
export let current: State;

/** Returns the one that it was working for, since a listener may use another world. */
function enter(state: State): State {
  const outer = current;
  current = state;
  return outer;
}

/** The handles among the arguments of the call that is under way. */
export const mentioned: Handle[] = [];

export class State {
  readonly registry = new Registry();
  /** The lists are replaced and never changed, so a listener may add and remove others. */
  readonly listeners = new Map<string, readonly Listener[]>();
  /** What has been thrown in this step. */
  readonly thrown: unknown[] = [];
  /** Lists that have been read since anything could last be added or removed. */
  readonly lists = new Map<number, unknown>();
  readonly #slot: Slot;
  #epoch = 0;

  constructor(engine: Engine, isScene: boolean) {
    this.#slot = new Slot(engine, this, isScene);
  }

  get engine(): Engine {
    return this.#slot.open(this);
  }

  get isScene(): boolean {
    return this.#slot.isScene;
  }

  handle(kind: number, id: number, owner: number): Handle {
    const known = this.registry.get(kind, id, owner);
    if (known) return known;
    const handle = new CLASSES[kind]!(id, { state: this, kind, owner, id, born: this.#epoch, died: undefined });
    this.registry.add(handle);
    return handle;
  }

  /** Uses a member of the world, or of a handle. */
  invoke(index: number, name: string, handle: Handle | undefined, a?: unknown, b?: unknown, c?: unknown): unknown {
    const [outer, place] = [enter(this), handle && Handle.placeOf(handle)];
    try {
      return this.engine.invoke(index, place?.id ?? 0, place?.owner ?? 0, a, b, c);
    } catch (thrown) {
      const gone = mentioned.splice(0).find((other) => !other.exists);
      throw errorOf(thrown, `${describe(handle)}.${name}`, gone ? `; ${describe(gone)} has been removed` : "");
    } finally {
      current = outer;
      if (mentioned.length > 0) mentioned.length = 0;
    }
  }

  /** For a scene that has just been opened. */
  nameAll(): this {
    const outer = enter(this);
    this.engine.nameAll();
    current = outer;
    return this;
  }

  /** After what may have added or removed something. */
  tidy(): void {
    this.lists.clear();
    this.registry.sweep(this.#epoch);
  }

  advance(name: string, seconds?: number): number {
    if (this.#slot.isBusy) throw new Error(`world.${name}: a listener cannot step the world that called it`);
    const outer = enter(this);
    this.#slot.isBusy = true;
    try {
      const steps = this.engine.advance(seconds);
      this.#epoch += steps;
      this.tidy();
      if (this.thrown.length > 0) throw this.thrown[0];
      return steps;
    } catch (thrown) {
      throw errorOf(thrown, `world.${name}`);
    } finally {
      current = outer;
      this.#slot.isBusy = false;
      this.thrown.length = 0;
    }
  }
}

function describe(handle: Handle | undefined): string {
  if (!handle) return "world";
  return `${handle.constructor.name.toLowerCase()}(${handle.name === undefined ? handle.id : JSON.stringify(handle.name)})`;
}
