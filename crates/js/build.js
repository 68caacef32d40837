// Makes the package: `node build.js MODULES FOLDER VERSION`. MODULES holds what wasm-bindgen has made.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { deflateRawSync } from "node:zlib";
import { build } from "esbuild";

const [modules, folder, version] = process.argv.slice(2);
const here = (...parts) => path.join(import.meta.dirname, ...parts);

/** Supplies `#wasm`, as ts/generated.d.ts declares it, and `#bridge` to the bindings. */
const generated = {
  name: "generated",
  setup(bundler) {
    bundler.onResolve({ filter: /^#bridge$/ }, () => ({ path: here("ts/bridge.ts") }));
    bundler.onResolve({ filter: /^#wasm$/ }, () => ({ path: "wasm", namespace: "generated" }));
    bundler.onLoad({ filter: /./, namespace: "generated" }, () => {
      const packed = deflateRawSync(fs.readFileSync(path.join(modules, "engine_bg.wasm")), { level: 9, memLevel: 9 });
      const contents = `export * from "./engine.js"; export const packed = "${packed.toString("base64")}";`;
      return { contents, resolveDir: modules };
    });
  },
};

fs.rmSync(folder, { recursive: true, force: true });
await build({
  entryPoints: ["index", "canvas"].map((name) => here("ts", `${name}.ts`)),
  outdir: folder,
  bundle: true,
  format: "esm",
  target: "es2022",
  // The bindings name each module that they import once for every function.
  logOverride: { "duplicate-object-key": "silent" },
  plugins: [generated],
});

execFileSync(
  process.execPath,
  [here("node_modules/typescript/bin/tsc"), "--project", here(), "--outDir", path.join(folder, "types")],
  {
    stdio: "inherit",
  },
);

const entry = (name) => ({ types: `./types/${name}.d.ts`, default: `./${name}.js` });
const manifest = {
  name: "jostle2d",
  version,
  description: "A fast and accurate 2D physics engine for games, sketches and simulations",
  keywords: ["physics", "2d", "rigid-body", "collision", "gamedev", "wasm"],
  license: "MIT OR Apache-2.0",
  type: "module",
  types: entry("index").types,
  exports: { ".": entry("index"), "./canvas": entry("canvas"), "./package.json": "./package.json" },
  engines: { node: ">=20" },
};
fs.writeFileSync(path.join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
fs.copyFileSync(here("README.md"), path.join(folder, "README.md"));
fs.copyFileSync(here("node_modules/fflate/LICENSE"), path.join(folder, "LICENSE-fflate"));
for (const name of ["LICENSE-MIT", "LICENSE-APACHE"]) fs.copyFileSync(here("../..", name), path.join(folder, name));
