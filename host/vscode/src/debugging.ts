// Makes F5 debug the open file with `vmdbg --dap`.
import { basename } from "node:path";
import {
  commands,
  DebugAdapterInlineImplementation,
  type DebugConfiguration,
  type Disposable,
  debug,
  type Uri,
  window,
} from "vscode";
import { Adapter } from "./adapter";
import type { Installation } from "./installation";
import { commandIn } from "./places";
import type { ScreenPanel } from "./screen";

// biome-ignore lint/suspicious/noTemplateCurlyInString: it is one of VS Code's variables
const OPEN_FILE = "${file}";
const NOT_ASSEMBLY =
  "Open the .s or .asm file to debug. For C, compile it and name the ELF file in launch.json.";

let lastProgram: string | undefined;

export function offerDebugging(installation: Installation, screen: ScreenPanel): Disposable[] {
  return [
    debug.registerDebugConfigurationProvider("tick32", {
      async resolveDebugConfiguration(_, given) {
        if (!(await installation.require())) return undefined;
        // The open file may be launch.json itself, or C, which cannot be run as it is.
        const namesProgram = given.request && given.program !== OPEN_FILE;
        const launch = namesProgram ? given : withOpenFile(given);
        // So that a student sees what it prints, and can still step back after its end.
        return (
          launch && { internalConsoleOptions: "openOnSessionStart", stopOnExit: true, ...launch }
        );
      },
    }),
    debug.registerDebugAdapterDescriptorFactory("tick32", {
      createDebugAdapterDescriptor(session) {
        if (!installation.folder) return undefined;
        const vmdbg = commandIn(installation.folder, "vmdbg");
        const adapter = new Adapter(vmdbg, session.workspaceFolder?.uri.fsPath, (news) => {
          screen.hear(session, news);
          if (news.name === "tick32/status" && news.body.state === "input")
            void commands.executeCommand("workbench.panel.repl.view.focus");
        });
        screen.watch(session, adapter);
        return new DebugAdapterInlineImplementation(adapter);
      },
    }),
  ];
}

/** VS Code has saved the sources by now, unless its settings say not to. */
function withOpenFile(given: DebugConfiguration): DebugConfiguration | undefined {
  const editors = [window.activeTextEditor, ...window.visibleTextEditors];
  const source = editors.find((editor) => editor?.document.languageId === "tick32")?.document;
  if (source?.uri.scheme !== "file") {
    void window.showErrorMessage(source ? "Save this program as a .s file first." : NOT_ASSEMBLY);
    return undefined;
  }
  const program = programOf(source.uri);
  lastProgram = program;
  return { ...given, type: "tick32", request: "launch", name: basename(program), program };
}

/** A stop often leaves a file of the library open, and that is not what F5 is then meant for. */
function programOf(open: Uri): string {
  return lastProgram && /\/roms\/lib\/[^/]+$/.test(open.path) ? lastProgram : open.fsPath;
}
