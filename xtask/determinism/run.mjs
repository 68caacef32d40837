// @ts-check
// Runs the WebAssembly build of this package: node run.mjs FILE.wasm

import { readFileSync, writeSync } from "node:fs";

/**
 * @param {number} address
 * @param {number} length
 * @returns {void}
 */
function print(address, length) {
  const memory = /** @type {WebAssembly.Memory} */ (instance.exports.memory);
  writeSync(1, `${new TextDecoder().decode(new Uint8Array(memory.buffer, address, length))}\n`);
}

/** @type {WebAssembly.Instance} */
const instance = new WebAssembly.Instance(new WebAssembly.Module(readFileSync(process.argv[2])), { host: { print } });
const main = /** @type {(argc: number, argv: number) => number} */ (instance.exports.main);
process.exitCode = main(0, 0);
