import { Handle } from "./handle.js";

type Key = number | string;

/** By class. */
export type Tables = readonly Map<Key, Handle>[];

/** Handles are added for at least this long before the gone ones are looked for. */
const LEAST_GROWTH = 256;

/** Tables that a snapshot has. They are copied before they are changed. */
const shared = new WeakSet<Map<Key, Handle>>();

/** The handles of one world. */
export class Registry {
  #tables: Map<Key, Handle>[] = [];
  /** How many more may be added before the next sweep. */
  #room = LEAST_GROWTH;

  get(kind: number, id: number, owner: number): Handle | undefined {
    return this.#tables[kind]?.get(keyOf(id, owner));
  }

  add(handle: Handle): void {
    const { kind, owner } = Handle.placeOf(handle);
    this.#writable(kind).set(keyOf(handle.id, owner), handle);
    this.#room -= 1;
  }

  /**
   * Now and then, forgets what has gone. The next step may still report on what has taken part in one, and those events should
   * have its name and data. So that is kept for two more `epoch`s.
   */
  sweep(epoch: number): void {
    if (this.#room > 0) return;
    this.#room = LEAST_GROWTH;
    this.#tables.forEach((table, kind) => {
      for (const [key, handle] of table) {
        const place = Handle.placeOf(handle);
        place.died = handle.exists ? undefined : (place.died ?? epoch);
        if (place.died === undefined) this.#room += 1;
        else if (place.born === epoch || epoch > place.died + 1) this.#writable(kind).delete(key);
      }
    });
  }

  share(): Tables {
    this.#tables.forEach((table) => shared.add(table));
    return this.#tables.slice();
  }

  /** Once the engine has gone back to the snapshot that has these tables. */
  restore(tables: Tables): void {
    const current = this.#tables;
    this.#tables = tables.slice();
    tables.forEach((table, kind) => {
      if (table !== current[kind]) table.forEach((handle) => (Handle.placeOf(handle).id = handle.id));
    });
    current.forEach((table, kind) => {
      for (const [key, handle] of table === tables[kind] ? [] : table) {
        const earlier = tables[kind]?.get(key);
        // It may have been there all along, and only have been asked for since. If not, its id will be handed out again.
        if (earlier === undefined && handle.exists) this.#writable(kind).set(key, handle);
        else if (earlier !== handle) Handle.placeOf(handle).id = 0;
      }
    });
  }

  #writable(kind: number): Map<Key, Handle> {
    const table = this.#tables[kind];
    return table && !shared.has(table) ? table : (this.#tables[kind] = new Map(table));
  }
}

function keyOf(id: number, owner: number): Key {
  return owner === 0 ? id : `${owner} ${id}`;
}
