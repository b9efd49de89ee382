// The service behind the editor and the machine. If it is lost, another takes its place.
import { signal } from "@preact/signals";
import type { Requests } from "../protocol";
import { Connection } from "./connection";
import { dismiss, notify } from "./notices";
import { catalog } from "./site";

/** From 0 to 1 while Python starts. */
export const loading = signal<number | null>(0);
/** Counts the services, each of which begins by knowing nothing. */
export const generation = signal(0);

const RETRY_MS = 2000;
const STEADY_MS = 30_000; // a worker that is lost sooner would only be lost again
let lostAt = Number.NEGATIVE_INFINITY;
let connection = connect();

export function ask<K extends keyof Requests>(name: K, details: Requests[K][0]) {
  return connection.ask(name, details);
}

export function restart(): void {
  connection.close();
  connection = connect();
  generation.value++;
}

function connect(): Connection {
  let hasAnswered = false;
  const fresh = new Connection("machine", {
    onLoading: (share) => {
      loading.value = share;
    },
    onLost: (why) => recover(why, hasAnswered),
  });
  loading.value = 0;
  fresh.ask("hello", {}).then(
    () => {
      hasAnswered = true;
      loading.value = null;
      dismiss("connection");
    },
    () => {},
  );
  return fresh;
}

function recover(why: string, hadAnswered: boolean): void {
  const isRepeat = performance.now() - lostAt < STEADY_MS;
  lostAt = performance.now();
  loading.value = null;
  if (hadAnswered && !isRepeat) {
    notify("crash", "The machine stopped unexpectedly, and was reset. Your work is still here.");
    restart();
  } else if (catalog.form === "served") {
    dismiss("crash");
    const cause =
      why ||
      "vmweb is not answering this tab. Start it again if it has stopped, and open the new address that it prints.";
    notify("connection", `${cause} Your work is still here.`);
    setTimeout(restart, RETRY_MS);
  } else {
    const words = `${why || "The machine could not be started."} Your work is still here.`;
    notify("connection", words, { label: "Try again", run: restart });
  }
}
