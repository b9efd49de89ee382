// Gathers the extension in build/, and packs that as tick32.vsix.
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { grammar } from "./grammar.mjs";

const read = (path) => readFileSync(path, "utf8");
const common = { outdir: "build", bundle: true, minify: true, metafile: true, target: "es2022" };

rmSync("build", { recursive: true, force: true });
const bundles = await Promise.all([
  build({ ...common, entryPoints: ["src/extension.ts"], platform: "node", external: ["vscode"] }),
  build({
    ...common,
    entryPoints: ["src/panel/panel.tsx", "src/panel/panel.css"],
    // From here, also for the page's files: two copies of Preact do not work together.
    alias: { preact: "preact", "@preact/signals": "@preact/signals" },
  }),
]);

function licenceOf(folder) {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  if (!file) throw new Error(`${folder} has no licence`);
  return `${folder.split("node_modules/").at(-1)}\n\n${read(`${folder}/${file}`)}\n\n`;
}

const inputs = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const packages = inputs.flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
writeFileSync("build/licences.txt", [...new Set(packages)].sort().map(licenceOf).join(""));
writeFileSync("build/grammar.json", JSON.stringify(grammar));
for (const name of ["README.md", "language.json"]) copyFileSync(name, `build/${name}`);

const { scripts, dependencies, devDependencies, ...manifest } = JSON.parse(read("package.json"));
const [, version] = read("../../vm/version.py").match(/VERSION = "(.*)"/);
const files = readdirSync("build");
writeFileSync("build/package.json", JSON.stringify({ ...manifest, version, files }));

await createVSIX({
  cwd: `${process.cwd()}/build`,
  packagePath: process.argv[2] ?? "tick32.vsix",
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});
