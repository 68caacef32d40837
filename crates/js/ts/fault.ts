/** What the engine has refused. It is cheap, since it has no stack, and becomes an `Error` on its way out. */
export class Fault {
  /** The argument, and the options and items within it. */
  readonly path: string[] = [];
  readonly cause: string;

  constructor(cause: string) {
    this.cause = cause;
  }

  static expected(what: string, found: unknown): Fault {
    return new Fault(`must be ${what}, not ${show(found)}`);
  }

  toString(): string {
    const place = this.path.map((key) => (/^\d+$/.test(key) ? `[${key}]` : `.${key}`)).join("");
    const subject = place === "" && this.cause.startsWith("must ") ? "the value" : place.replace(/^\./, "");
    return `${subject} ${this.cause}`.trim();
  }
}

/** What to throw for something that was caught in a call. */
export function errorOf(thrown: unknown, call: string, hint: string = ""): unknown {
  return thrown instanceof Fault ? new Error(`${call}: ${thrown.toString()}${hint}`) : thrown;
}

/** Items of a list beyond these are not shown. */
const MOST_SHOWN = 4;

function show(value: unknown, isNested: boolean = false): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  if (isNested) return "…";
  if (Array.isArray(value)) {
    const items = value.slice(0, MOST_SHOWN).map((item) => show(item, true));
    return `[${items.join(", ")}${value.length > MOST_SHOWN ? ", …" : ""}]`;
  }
  const kind = value.constructor?.name ?? "Object";
  return kind === "Object" ? `{ ${Object.keys(value).slice(0, MOST_SHOWN).join(", ")} }` : `a ${kind}`;
}
