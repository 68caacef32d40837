// The module is part of the script. So it loads wherever a script does, with no file to find and nothing to await.

import { inflateSync } from "fflate";
import { initSync, packed } from "#wasm";

export { Engine } from "#wasm";

initSync({ module: unpack(atob(packed)) });

function unpack(text: string): Uint8Array {
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return inflateSync(bytes);
}
