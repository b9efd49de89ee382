// Bundles the page into ../built, where vmweb looks for it.
import { copyFileSync } from "node:fs";
import { build } from "esbuild";

await build({
  entryPoints: [
    { in: "src/main.tsx", out: "page" },
    { in: "src/styles/page.css", out: "page" },
    { in: "src/worker.ts", out: "worker" },
  ],
  outdir: "../built",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  logLevel: "warning",
});
copyFileSync("src/index.html", "../built/index.html");
