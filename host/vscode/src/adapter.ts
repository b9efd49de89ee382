// Runs `vmdbg --dap`, and keeps Tick32's own messages from VS Code. It would queue them with the
// rest, and on a slow computer a stop would wait behind ever more frames of a game.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { type DebugAdapter, type DebugProtocolMessage, EventEmitter, window } from "vscode";
import { type Message, StreamMessageReader, StreamMessageWriter } from "vscode-languageclient/node";
import type { OwnMessage } from "./messages";

export class Adapter implements DebugAdapter {
  private readonly messages = new EventEmitter<DebugProtocolMessage>();
  readonly onDidSendMessage = this.messages.event;
  private readonly process: ChildProcessWithoutNullStreams;
  private readonly writer: StreamMessageWriter; // the two protocols frame their messages alike
  private seq = 2 ** 30; // far from VS Code's own numbers

  constructor(vmdbg: string, cwd: string | undefined, onOwn: (message: OwnMessage) => void) {
    this.process = spawn(vmdbg, ["--dap"], { cwd, windowsHide: true });
    this.writer = new StreamMessageWriter(this.process.stdin);
    new StreamMessageReader(this.process.stdout).listen((message) => {
      const { event, command, body } = message as {
        event?: string;
        command?: string;
        body?: unknown;
      };
      // After a `restart` that fails, VS Code is stuck. Without it, it ends and launches anew.
      if (command === "initialize") Object.assign(body ?? {}, { supportsRestartRequest: false });
      const name = event ?? command;
      if (name?.startsWith("tick32/")) onOwn({ name, body } as OwnMessage);
      else this.messages.fire(message);
    });
    let lastWords = "";
    this.process.stderr.on("data", (data) => {
      lastWords = String(data).trim().split("\n").at(-1) || lastWords;
    });
    this.process.on("error", ({ message }) => {
      lastWords = `${message}. If its folder was moved, install Tick32 again.`;
    });
    this.process.on("close", (status, signal) => {
      if (status === 0 || this.process.killed) return;
      const detail = lastWords || `${vmdbg} ended with ${signal ?? `status ${status}`}.`;
      void window.showErrorMessage("Tick32's debugger has failed.", { modal: true, detail });
      this.messages.fire({ seq: 0, type: "event", event: "terminated" });
    });
  }

  handleMessage(message: DebugProtocolMessage): void {
    this.writer.write(message as Message).catch(() => {}); // its end is reported above
  }

  tell(command: "tick32/watchScreen" | "tick32/key", details: object): void {
    this.handleMessage({ seq: this.seq++, type: "request", command, arguments: details });
  }

  dispose(): void {
    this.process.kill();
  }
}
