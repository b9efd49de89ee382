// Bundles the page into ../built, where vmweb looks for it.
import { copyFileSync } from "node:fs";
import { build } from "esbuild";

await build({
  entryPoints: { page: "src/main.tsx", worker: "src/worker.ts" },
  outdir: "../built",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  logLevel: "warning",
});
copyFileSync("src/index.html", "../built/index.html");
