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
} from "vscode";
import type { FromPanel, OwnEvent, RunStatus } from "./messages";
import { Outbox } from "./outbox";

/** A run that lasts so long is no step, so its keys should not go into the source. */
const PLAYING_AFTER_MS = 250;

export class ScreenPanel {
  private panel: WebviewPanel | undefined;
  /** The last that has begun to draw. */
  private session: DebugSession | undefined;
  private readonly drawn = new WeakSet<DebugSession>();
  private readonly statuses = new WeakMap<DebugSession, RunStatus>();
  private readonly outbox = new Outbox((news) => this.panel?.webview.postMessage(news));
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly context: ExtensionContext) {
    this.outbox.add({ isMuted: context.globalState.get("isMuted", false) });
  }

  listen(): Disposable[] {
    return [
      commands.registerCommand("tick32.showScreen", () => {
        if (debug.activeDebugSession?.type === "tick32") this.open(debug.activeDebugSession, false);
      }),
      debug.onDidTerminateDebugSession((session) => session === this.session && this.end()),
    ];
  }

  hear(session: DebugSession, { event, body }: OwnEvent): void {
    if (event === "tick32/status") this.follow(session, body);
    else if (session === this.session)
      this.outbox.add(event === "tick32/screen" ? { picture: body } : { sound: body });
  }

  private follow(session: DebugSession, status: RunStatus): void {
    const wasPlayed = isPlayed(this.statuses.get(session));
    this.statuses.set(session, status);
    if (status.usesScreen && !this.drawn.has(session)) this.open(session, true);
    if (session !== this.session) return;
    this.outbox.add({ status });
    if (!isPlayed(status)) clearTimeout(this.timer);
    else if (!wasPlayed) this.timer = setTimeout(() => this.panel?.reveal(), PLAYING_AFTER_MS);
  }

  private open(session: DebugSession, preserveFocus: boolean): void {
    if (session !== this.session) void this.watch(false);
    this.session = session;
    this.drawn.add(session);
    this.panel?.reveal(undefined, preserveFocus);
    this.panel ??= this.makePanel(preserveFocus);
    this.outbox.add({ status: this.statuses.get(session) });
    void this.watch(true);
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
    panel.onDidChangeViewState(() => this.watch(panel.visible));
    panel.onDidDispose(() => {
      this.panel = undefined;
      void this.watch(false);
    });
    return panel;
  }

  private obey(message: FromPanel): void {
    if (message === "loaded") this.outbox.loaded();
    else if (message === "heard") this.outbox.heard();
    else if ("key" in message) void this.ask("tick32/key", message.key);
    else {
      this.outbox.add(message);
      void this.context.globalState.update("isMuted", message.isMuted);
    }
  }

  /** The last picture stays, since it may be all that the program was for. */
  private end(): void {
    clearTimeout(this.timer);
    this.session = undefined;
    this.outbox.add({ status: "ended" });
    // F5 works only in a source.
    const source = window.visibleTextEditors.find(
      ({ document }) => document.languageId === "tick32",
    );
    if (this.panel?.active && source)
      void window.showTextDocument(source.document, source.viewColumn);
  }

  private async watch(on: boolean): Promise<void> {
    const answer = await this.ask("tick32/watchScreen", { on });
    if (answer?.palette) this.outbox.add({ palette: answer.palette });
  }

  /** A session may end at any moment, and then it has no answer. */
  private async ask(request: string, details: object): Promise<{ palette?: string[] } | undefined> {
    return this.session?.customRequest(request, details).then(undefined, () => undefined);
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
