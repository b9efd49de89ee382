// Runs vmlsp from wherever Tick32 is now.
import { commands, type Disposable, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import type { Installation } from "./installation";
import { commandIn } from "./places";

const documentSelector = [
  { scheme: "file", language: "tick32" },
  { scheme: "untitled", language: "tick32" },
];

let client: LanguageClient | undefined;
/** The last start or stop. They take turns, and the client itself shows why one has failed. */
let settled: Promise<unknown> = Promise.resolve();

export function serveLanguage(installation: Installation): Disposable[] {
  const outputChannel = window.createOutputChannel("Tick32", { log: true });

  async function start(): Promise<void> {
    if (!installation.folder) return;
    const server = { command: commandIn(installation.folder, "vmlsp") };
    client = new LanguageClient("tick32", "Tick32", server, { documentSelector, outputChannel });
    await client.start();
  }

  async function findBugs(): Promise<void> {
    const document = window.activeTextEditor?.document;
    if (!workspace.isTrusted)
      void window.showWarningMessage("Find Bugs runs the program, so trust this folder first.");
    if (!document || !(await installation.require())) return;
    await settled;
    await commands.executeCommand("tick32.findBugs", document.uri.toString());
  }

  return [
    outputChannel,
    commands.registerCommand("tick32.findBugsHere", findBugs),
    installation.onDidChange(() => {
      settled = stopLanguage()
        .then(start)
        .catch(() => {});
    }),
  ];
}

export async function stopLanguage(): Promise<void> {
  await settled;
  await client?.dispose().catch(() => {});
  client = undefined;
}
