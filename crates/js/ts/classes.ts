// Gives the classes the members that the Rust side lists. Their types are declared beside each class.

import { Body } from "./body.js";
import { Constraint } from "./constraint.js";
import { Engine } from "./engine.js";
import { Character, Field, Vehicle } from "./gameplay.js";
import { Handle } from "./handle.js";
import { Area, Drain, Emitter, Link, Particles, Point } from "./particles.js";
import { Shape } from "./shape.js";
import { CLASSES, type State } from "./state.js";

/** In the order of `Class` in `src/value.rs`, where the world comes first. */
const HANDLES = [Body, Shape, Constraint, Character, Vehicle, Field, Particles, Point, Link, Area, Emitter, Drain];

/** In the order of `Role` in `src/member.rs`. */
const ROLES = ["get", "set", "call", "build"] as const;

/** These are kept until they may have changed, since a loop over the indices of one reads it for each. */
const LISTS = ["bodies", "constraints", "characters", "fields", "particleSystems"];

/** `stateOf` finds the state of a world. */
export function defineMembers<W extends object>(world: { prototype: W }, stateOf: (world: W) => State): void {
  HANDLES.forEach((made, index) => (CLASSES[index + 1] = made));
  Engine.members().forEach(({ owner, role, name }, index) => {
    const find = (self: object): State => (owner === 0 ? stateOf(self as W) : Handle.placeOf(self as Handle).state);
    const use = (self: object, a?: unknown, b?: unknown, c?: unknown): unknown =>
      find(self).invoke(index, name, owner === 0 ? undefined : (self as Handle), a, b, c);
    const isList = owner === 0 && LISTS.includes(name);
    const descriptors: Record<(typeof ROLES)[number], PropertyDescriptor & ThisType<object>> = {
      get: {
        get(): unknown {
          if (!isList) return use(this);
          const { lists } = find(this);
          if (!lists.has(index)) lists.set(index, Object.freeze(use(this)));
          return lists.get(index);
        },
      },
      set: {
        set(value: unknown): void {
          use(this, value);
        },
      },
      call: {
        writable: true,
        value(a: unknown, b: unknown, c: unknown): unknown {
          return use(this, a, b, c);
        },
      },
      build: {
        writable: true,
        value(a: unknown, b: unknown, c: unknown): unknown {
          const result = use(this, a, b, c);
          find(this).tidy();
          return result;
        },
      },
    };
    const { prototype } = HANDLES[owner - 1] ?? world;
    Object.defineProperty(prototype, name, { configurable: true, ...descriptors[ROLES[role]!] });
  });
}
