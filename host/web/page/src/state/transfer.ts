// Files into and out of the page.
import { strToU8, zipSync } from "fflate";
import { fromBase64, toBase64 } from "../bytes";
import { notify, wordsOf } from "./notices";
import { project } from "./projects";
import { ask } from "./service";
import { catalog } from "./site";
import { versionIn } from "./stores";

export const SUFFIXES = [".s", ".asm", ".inc", ".keys"];

export function download(name: string, data: string | Uint8Array<ArrayBuffer>): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([data], { type: "application/octet-stream" }));
  link.download = name.replace(/.*\//, "");
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function downloadZip(name: string, only?: string[]): void {
  const { files, binaries } = project.value;
  const texts = Object.entries(files.value).filter(([file]) => only?.includes(file) ?? true);
  const all = [
    ...texts.map(([file, text]) => [file, strToU8(text)]),
    ...Object.entries(binaries.value).map(([file, data]) => [file, fromBase64(data)]),
  ];
  download(`${name}.zip`, zipSync(Object.fromEntries(all)) as Uint8Array<ArrayBuffer>);
}

/** Why a new file cannot have this name, or nothing. */
export function objectionTo(name: string): string {
  const names = Object.keys(project.value.files.value);
  if (name.length > 100 || /[\\:*?"<>|\p{Cc}]|(^|\/)[./]/u.test(name)) {
    return 'A name has at most 100 characters, no dot at its start, and none of \\ : * ? " < > |.';
  }
  if (!SUFFIXES.some((suffix) => name.toLowerCase().endsWith(suffix))) {
    return "A name ends with .s, with .asm for RARS's syntax, with .inc or with .keys.";
  }
  if (names.some((other) => other.toLowerCase() === name.toLowerCase())) {
    return `There is already a file called ${name}.`;
  }
  const most = catalog.limits.projectFiles;
  return names.length < most ? "" : `A project can have at most ${most} files.`;
}

/** None replaces a file that is there. */
export async function importFiles(chosen: File[]): Promise<void> {
  const opened = project.value;
  const remarks: string[] = [];
  for (const file of chosen) {
    try {
      if (file.size > catalog.limits.fileBytes) {
        throw new Error(`${file.name} is over the limit of ${catalog.limits.fileBytes >> 20} MiB`);
      }
      const data = toBase64(new Uint8Array(await file.arrayBuffer()));
      const text = await ask("decode", { name: file.name, data });
      const wished = file.name.replace(/(\.s|\.asm)?\.txt$/i, (_, suffix) => suffix ?? ".s");
      const isKnown = versionIn(opened.files.value, wished) === text;
      const name = isKnown ? wished : opened.freeName(wished);
      if (!isKnown && objectionTo(name)) throw new Error(`\`${name}\`: ${objectionTo(name)}`);
      if (name !== wished) remarks.push(`There was already a ${wished}, so this one is ${name}.`);
      opened.edit(name, text);
      opened.open.value = name;
    } catch (error) {
      remarks.push(wordsOf(error));
    }
  }
  if (remarks.length) notify("request", remarks.slice(0, 5).join(" "));
}
