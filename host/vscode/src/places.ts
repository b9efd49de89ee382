// Where Python puts the commands that it installs.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";

export function commandIn(folder: string, name: "vmlsp" | "vmdbg"): string {
  return join(folder, process.platform === "win32" ? `${name}.exe` : name);
}

/** The first that has Tick32. One from before `vmlsp` does not count. */
export function firstWithTick32(folders: string[]): string | undefined {
  // A relative one would lead wherever a command happened to be started.
  return folders.find((folder) => isAbsolute(folder) && existsSync(commandIn(folder, "vmlsp")));
}

/** `path` is an environment's folder, its folder of commands, or its Python. */
export function ofEnvironment(path: string): string[] {
  const root = /[\\/]python[\d.w]*(\.exe)?$/i.test(path) ? [path, dirname(path)] : [path];
  return root.flatMap((folder) => [join(folder, "bin"), join(folder, "Scripts"), folder]);
}

export function ofProject(folder: string): string[] {
  return [".venv", "venv"].flatMap((name) => ofEnvironment(join(folder, name)));
}

/** It may start from the home folder, or from any of the open folders. */
export function ofSetting(setting: string, projects: string[]): string[] {
  const path = setting.replace(/^~(?=$|[\\/])/, homedir).replace(/^\$\{workspaceFolder\}/, ".");
  const paths = isAbsolute(path) ? [path] : projects.map((project) => resolve(project, path));
  return paths.flatMap(ofEnvironment).concat(paths.flatMap(ofProject));
}

/** And where pipx and `pip install --user` put commands, which a desktop's PATH often lacks. */
export function onPath(): string[] {
  return [...(process.env.PATH ?? "").split(delimiter), join(homedir(), ".local", "bin")];
}
