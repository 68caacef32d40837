// What the Rust side imports. `src/bridge.rs` declares the same.

import { FORMS, SUBJECTS } from "./drawing.js";
import { Fault } from "./fault.js";
import { Handle } from "./handle.js";
import { CLASSES, current, mentioned } from "./state.js";
import { Vec2 } from "./vec2.js";

/** The number of the class of bodies. */
const BODY = 1;

export function fault(cause: string): Fault {
  return new Fault(cause);
}

export function expected(what: string, found: unknown): Fault {
  return Fault.expected(what, found);
}

/** Notes that a fault lies within an argument, an option or an item. */
export function locate(thrown: unknown, key: string): void {
  if (thrown instanceof Fault) thrown.path.unshift(key);
}

/** Those of an array, or of anything else that is iterable. */
export function items(value: unknown): unknown[] {
  if (typeof value !== "object" || value === null || !(Symbol.iterator in value)) throw Fault.expected("a list", value);
  return [...(value as Iterable<unknown>)];
}

/** The key and the value of each option in turn. An option that is `undefined` is not given. */
export function entries(options: unknown = {}): unknown[] {
  const isPlain = typeof options === "object" && options !== null && !(Symbol.iterator in options);
  if (!isPlain || options instanceof Handle) throw Fault.expected("an object of options", options);
  const given: unknown[] = [];
  for (const [key, value] of Object.entries(options)) if (value !== undefined) given.push(key, value);
  return given;
}

export function coordinate(value: unknown, axis: number): number {
  const { x, y, length } = (value ?? {}) as Record<string, unknown>;
  const found = length === 2 ? (value as unknown[])[axis] : axis === 0 ? x : y;
  if (typeof found !== "number") throw Fault.expected("[x, y] or { x, y }", value);
  return found;
}

/** The id of a handle, which must be of this class, this world and this system of particles. */
export function idOf(value: unknown, kind: number, owner: number): number {
  const wanted = CLASSES[kind]!;
  if (!(value instanceof wanted)) throw Fault.expected(`a ${wanted.name}`, value);
  const place = Handle.placeOf(value);
  if (place.state !== current) throw new Fault("belongs to another world");
  if (place.owner !== owner) throw new Fault("belongs to another system of particles");
  mentioned.push(value);
  return place.id;
}

export function vector(x: number, y: number): Vec2 {
  return new Vec2(x, y);
}

export function list(values: unknown[]): unknown[] {
  return values;
}

/** Each key is followed by a space. */
export function object(keys: string, values: unknown[]): object {
  const names = keys.split(" ");
  const made: Record<string, unknown> = {};
  values.forEach((value, index) => (made[names[index]!] = value));
  return made;
}

/** A copy, since a view is emptied when the module's memory grows. */
export function floats(view: Float32Array): Float32Array {
  return view.slice();
}

export function bytes(view: Uint8Array): Uint8Array {
  return view.slice();
}

export function handle(kind: number, id: number, owner: number): Handle {
  return current.handle(kind, id, owner);
}

export function label(made: Handle, name: string | undefined, data: unknown): void {
  made.name = name;
  made.data = data;
}

export function figure(form: number, subject: number, color: number, body: number, view: Float32Array): object {
  return {
    form: FORMS[form],
    subject: SUBJECTS[subject],
    color: `#${color.toString(16).padStart(6, "0")}`,
    body: body === 0 ? null : handle(BODY, body, 0),
    numbers: view.slice(),
  };
}

export function listens(event: string): boolean {
  return current.listeners.has(event);
}

/** Calls every listener, whatever one throws. Returns `false` if one did, or else all the plain objects that they gave in one. */
export function emit(event: string, details: unknown): unknown {
  const state = current;
  // A step or the actions of a scene may have added and removed things.
  if (state.lists.size > 0) state.lists.clear();
  let answer: object | false | undefined;
  for (const listener of state.listeners.get(event) ?? []) {
    try {
      const given = listener(details);
      if (given === false) answer = false;
      else if (answer !== false && given?.constructor === Object) answer = { ...answer, ...given };
    } catch (thrown) {
      state.thrown.push(thrown);
    }
  }
  return answer;
}

/** Has something thrown once the step is over. */
export function defer(thrown: unknown): void {
  current.thrown.push(thrown);
}
