import fs from "node:fs";

export default { build: { rollupOptions: { input: fs.readdirSync(".").filter((name) => name.endsWith(".html")) } } };
