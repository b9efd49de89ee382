// The panel that shows a session's screen, and passes keys back to it.
import {
  commands,
  type DebugSession,
  type Disposable,
  debug,
  type ExtensionContext,
  Uri,
  ViewColumn,
  type Webview,
  type WebviewPanel,
  window,
  workspace,
} from "vscode";
import type { KeyStroke } from "../../web/page/src/protocol";
import type { Adapter } from "./adapter";
import type { FromPanel, OwnMessage, RunStatus } from "./messages";
import { Outbox } from "./outbox";

/** A run that lasts so long is no step, so its keys should not go into the source. */
const PLAYING_AFTER_MS = 250;
/** VS Code takes the focus to the source at a stop, while the player is still pressing keys. */
const KEEPS_FOCUS_MS = { afterStop: 4000, onceTaken: 700 };

interface Run {
  session: DebugSession;
  adapter: Adapter;
  status?: RunStatus;
  hasOpened?: boolean;
}

export class ScreenPanel {
  private panel: WebviewPanel | undefined;
  private readonly runs = new WeakMap<DebugSession, Run>();
  /** The last that has opened the panel. */
  private shown: Run | undefined;
  private hasEnded = false;
  private readonly outbox = new Outbox((news) => this.panel?.webview.postMessage(news));
  private readonly held = new Set<string>();
  private keepsFocusUntil = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly context: ExtensionContext) {
    this.outbox.add({ isMuted: context.globalState.get("isMuted", false) });
  }

  listen(): Disposable[] {
    return [
      commands.registerCommand("tick32.showScreen", () => {
        const run = debug.activeDebugSession && this.runs.get(debug.activeDebugSession);
        if (run) this.open(run, false);
      }),
      debug.onDidTerminateDebugSession((session) => session === this.shown?.session && this.end()),
    ];
  }

  /** Before the launch, since a program may draw and end at once. */
  watch(session: DebugSession, adapter: Adapter): void {
    this.runs.set(session, { session, adapter });
    adapter.tell("tick32/watchScreen", { on: true });
    // What one program has left there would only puzzle beside another.
    const isOther = session.configuration.program !== this.shown?.session.configuration.program;
    if (this.hasEnded && isOther) this.panel?.dispose();
  }

  hear(session: DebugSession, { name, body }: OwnMessage): void {
    const run = this.runs.get(session);
    if (name === "tick32/watchScreen") this.outbox.add(body);
    if (name === "tick32/status" && run) this.follow(run, body);
    // Only a panel can play sound.
    const isAudible = name === "tick32/sound" && body.notes.length + body.held.length > 0;
    if (isAudible && run && !run.hasOpened) this.open(run, true);
    if (run !== this.shown) return;
    if (name === "tick32/screen") this.outbox.add({ picture: body });
    if (name === "tick32/sound") this.outbox.add({ sound: body });
  }

  private follow(run: Run, status: RunStatus): void {
    const wasPlayed = isPlayed(run.status);
    run.status = status;
    if (status.usesScreen && !run.hasOpened) this.open(run, true);
    if (run !== this.shown) return;
    this.outbox.add({ status });
    const isTaken =
      this.panel?.active && workspace.getConfiguration("debug").get("focusEditorOnBreak");
    if (wasPlayed && status.state === "paused" && isTaken)
      this.keepsFocusUntil = Date.now() + KEEPS_FOCUS_MS.afterStop;
    if (!isPlayed(status)) clearTimeout(this.timer);
    else if (!wasPlayed) this.timer = setTimeout(() => this.panel?.reveal(), PLAYING_AFTER_MS);
  }

  private open(run: Run, preserveFocus: boolean): void {
    if (run !== this.shown) this.outbox.add({ picture: null, status: run.status });
    [this.shown, this.hasEnded, run.hasOpened] = [run, false, true];
    this.panel?.reveal(undefined, preserveFocus);
    this.panel ??= this.makePanel(preserveFocus);
    run.adapter.tell("tick32/watchScreen", { on: true }); // which sends the picture again
  }

  private makePanel(preserveFocus: boolean): WebviewPanel {
    const { extensionUri } = this.context;
    const panel = window.createWebviewPanel(
      "tick32.screen",
      "Tick32 Screen",
      { viewColumn: ViewColumn.Beside, preserveFocus },
      { enableScripts: true, enableForms: false, localResourceRoots: [extensionUri] },
    );
    panel.webview.html = pageFor(panel.webview, extensionUri);
    panel.webview.onDidReceiveMessage((message) => this.obey(message));
    panel.onDidChangeViewState(() => {
      if (!panel.visible) this.releaseAll();
      if (panel.active || this.hasEnded || Date.now() > this.keepsFocusUntil) return;
      this.keepsFocusUntil = Math.min(this.keepsFocusUntil, Date.now() + KEEPS_FOCUS_MS.onceTaken);
      panel.reveal();
    });
    panel.onDidDispose(() => {
      this.panel = undefined;
      this.releaseAll();
    });
    return panel;
  }

  private obey(message: FromPanel): void {
    if (message === "loaded") this.outbox.loaded();
    else if (message === "heard") this.outbox.heard();
    else if ("key" in message) this.strike(message.key);
    else {
      this.outbox.add(message);
      void this.context.globalState.update("isMuted", message.isMuted);
    }
  }

  private strike({ stroke, key }: KeyStroke): void {
    if (stroke === "hold") this.held.add(key);
    if (stroke === "release") this.held.delete(key);
    this.shown?.adapter.tell("tick32/key", { stroke, key });
  }

  /** A panel that is hidden or closed is gone before it can do this itself. */
  private releaseAll(): void {
    for (const key of this.held) this.strike({ stroke: "release", key });
  }

  /** The last picture stays, since it may be all that the program was for. */
  private end(): void {
    clearTimeout(this.timer);
    this.hasEnded = true;
    this.outbox.add({ status: "ended" });
    // F5 works only in a source.
    const source = window.visibleTextEditors.find(
      ({ document }) => document.languageId === "tick32",
    );
    if (this.panel?.active && source)
      void window.showTextDocument(source.document, source.viewColumn);
  }
}

function isPlayed(status: RunStatus | undefined): boolean {
  return status?.state === "running" && status.usesScreen && status.takesKeys;
}

function pageFor(webview: Webview, folder: Uri): string {
  const file = (name: string) => webview.asWebviewUri(Uri.joinPath(folder, name));
  const nonce = crypto.randomUUID();
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src ${webview.cspSource}; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <link rel="stylesheet" href="${file("panel.css")}">
    <script defer nonce="${nonce}" src="${file("panel.js")}"></script>
  </head>
  <body></body>
</html>`;
}
