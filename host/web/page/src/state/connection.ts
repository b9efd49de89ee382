// One Python service: in a worker of this browser, or in a process of the server.
import type { Requests } from "../protocol";
import { Lost } from "./notices";
import { build, catalog } from "./site";

interface Message {
  id?: number;
  result?: unknown;
  error?: string;
  loading?: number;
  failed?: string;
  progress?: { doing: string; share: number };
}

interface Listener {
  onLoading?: (share: number) => void;
  onProgress?: (doing: string, share: number) => void;
  /** `why` is empty if there is no telling. */
  onLost?: (why: string) => void;
}

interface Line {
  send: (text: string) => void;
  close: () => void;
}

type Receive = (message: Message) => void;

function toWorker(isJob: boolean, receive: Receive): Line {
  const name = `tick32 ${crypto.getRandomValues(new Uint32Array(2))}`;
  const worker = new Worker(`worker.js?${build}${isJob ? "&job" : ""}`, { type: "module", name });
  worker.onmessage = ({ data }) => {
    if (data.locked) void navigator.locks.request(name, () => receive({ failed: "" }));
    else receive(typeof data === "string" ? JSON.parse(data) : data);
  };
  worker.onerror = () => receive({ failed: "" });
  return { send: (text) => worker.postMessage(text), close: () => worker.terminate() };
}

function toServer(receive: Receive): Line {
  const socket = new WebSocket(new URL("worker", location.href).href.replace(/^http/, "ws"));
  const early: string[] = [];
  socket.onopen = () => {
    for (const text of early.splice(0)) socket.send(text);
  };
  socket.onmessage = ({ data }) => receive(JSON.parse(data));
  socket.onclose = ({ reason }) => receive({ failed: reason });
  return {
    send: (text) => (socket.readyState === WebSocket.OPEN ? socket.send(text) : early.push(text)),
    close: () => socket.close(),
  };
}

export class Connection {
  private readonly line: Line;
  private readonly waiting = new Map<number, PromiseWithResolvers<unknown>>();
  private lastId = 0;
  isClosed = false;

  constructor(
    role: "machine" | "job",
    private readonly listener: Listener,
  ) {
    const receive = (message: Message) => this.receive(message);
    this.line = catalog.form === "static" ? toWorker(role === "job", receive) : toServer(receive);
  }

  /** Replies come in the order of the requests. */
  ask<K extends keyof Requests>(name: K, details: Requests[K][0]): Promise<Requests[K][1]> {
    if (this.isClosed) return Promise.reject(new Lost());
    const reply = Promise.withResolvers<unknown>();
    this.waiting.set(++this.lastId, reply);
    this.line.send(JSON.stringify({ id: this.lastId, do: name, ...details }));
    return reply.promise as Promise<Requests[K][1]>;
  }

  close(): void {
    this.isClosed = true;
    this.line.close();
    for (const reply of this.waiting.values()) reply.reject(new Lost());
    this.waiting.clear();
  }

  private receive(message: Message): void {
    if (this.isClosed) return;
    if (message.failed !== undefined) {
      this.close();
      this.listener.onLost?.(message.failed);
    } else if (message.loading !== undefined) {
      this.listener.onLoading?.(message.loading);
    } else if (message.progress) {
      this.listener.onProgress?.(message.progress.doing, message.progress.share);
    } else {
      const [oldest = 0] = this.waiting.keys(); // a request that was too large has no id
      const id = message.id ?? oldest;
      const reply = this.waiting.get(id);
      this.waiting.delete(id);
      if (message.error === undefined) reply?.resolve(message.result);
      else reply?.reject(new Error(message.error));
    }
  }
}
