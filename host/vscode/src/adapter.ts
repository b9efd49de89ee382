// Runs `vmdbg --dap`, and takes Tick32's own events out of what it sends. VS Code would queue them
// with the rest, and on a slow computer a stop would wait behind ever more frames of a game.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { type DebugAdapter, type DebugProtocolMessage, EventEmitter, window } from "vscode";
import { type Message, StreamMessageReader, StreamMessageWriter } from "vscode-languageclient/node";
import type { OwnEvent } from "./messages";

export class Adapter implements DebugAdapter {
  private readonly messages = new EventEmitter<DebugProtocolMessage>();
  readonly onDidSendMessage = this.messages.event;
  private readonly process: ChildProcessWithoutNullStreams;
  private readonly writer: StreamMessageWriter; // the two protocols frame their messages alike

  constructor(command: string, onOwnEvent: (event: OwnEvent) => void) {
    this.process = spawn(command, ["--dap"], { windowsHide: true });
    this.writer = new StreamMessageWriter(this.process.stdin);
    new StreamMessageReader(this.process.stdout).listen((message) => {
      if ("event" in message && String(message.event).startsWith("tick32/"))
        onOwnEvent(message as unknown as OwnEvent);
      else this.messages.fire(message);
    });
    let lastWords = "";
    this.process.stderr.on("data", (data) => {
      lastWords = String(data).trim().split("\n").at(-1) || lastWords;
    });
    this.process.on("error", ({ message }) => {
      lastWords = message;
    });
    this.process.on("close", (status, signal) => {
      if (status === 0 || this.process.killed) return;
      const detail = `${command}: ${lastWords || (signal ?? `status ${status}`)}`;
      void window.showErrorMessage("Tick32's debugger has failed.", { modal: true, detail });
      this.messages.fire({ seq: 0, type: "event", event: "terminated" });
    });
  }

  handleMessage(message: DebugProtocolMessage): void {
    this.writer.write(message as Message).catch(() => {}); // its end is reported above
  }

  dispose(): void {
    this.process.kill();
  }
}
