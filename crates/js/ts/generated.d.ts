// What build.js supplies: the bindings that wasm-bindgen generates, and the module itself.

declare module "#wasm" {
  /** A world on the Rust side. `src/engine.rs` and `src/scenes.rs` describe the methods. */
  export class Engine {
    static allocated(): number;
    static members(): { owner: number; role: number; name: string }[];
    static create(options: unknown): Engine;
    static load(bytes: Uint8Array): Engine;
    static fromScene(text: string): Engine;
    invoke(index: number, id: number, owner: number, a: unknown, b: unknown, c: unknown): unknown;
    advance(seconds: number | undefined): number;
    save(): Uint8Array;
    copy(): Engine;
    copyFrom(other: Engine): void;
    nameAll(): void;
    free(): void;
  }

  export function initSync(options: { module: Uint8Array }): void;

  /** The module, deflated and then in base 64, which a server's gzip all but undoes. */
  export const packed: string;
}
