// Finding bugs and checking a lab, in a second service that can be ended at any time.
import { effect, signal } from "@preact/signals";
import type { Texts } from "../catalog";
import type { Grade, Verdict } from "../protocol";
import { Connection } from "./connection";
import { scriptOf, view } from "./machine";
import { complain, notify } from "./notices";
import { project } from "./projects";
import { caughtUp, reading } from "./reading";
import { loading } from "./service";
import { recall, remember } from "./site";

type Kind = "bugs" | "grade";
/** With the texts that it is about. */
type About<T> = T & { files: Texts };

export const job = signal<{ kind: Kind; doing: string; share?: number } | undefined>(undefined);
export const verdict = signal<About<Verdict> | undefined>(undefined);
export const grade = signal<About<Grade> | undefined>(undefined);

let connection: Connection | undefined;

function progress(doing: string, share?: number): void {
  if (job.value) job.value = { kind: job.value.kind, doing, ...(share ? { share } : {}) };
}

function connected(): Connection {
  if (!connection || connection.isClosed) {
    connection = new Connection("job", {
      onLoading: (share) => (share < 1 ? progress("Loading", share) : progress("Checking")),
      onProgress: progress,
      onLost: (why) => {
        const cause = why || "The check stopped unexpectedly.";
        if (job.value) notify("request", `${cause} Your work is still here.`);
      },
    });
  }
  return connection;
}

export function cancel(): void {
  if (job.peek()) connection?.close();
  job.value = undefined;
}

async function start(kind: Kind, work: (service: Connection) => Promise<void>): Promise<void> {
  cancel();
  job.value = { kind, doing: "Checking" };
  const service = connected();
  await work(service).catch(complain);
  if (service === connection) job.value = undefined;
}

export function findBugs(): void {
  verdict.value = undefined;
  void start("bugs", async (service) => {
    await caughtUp();
    const { files = {}, sources = [] } = reading.value ?? {};
    const [binaries, options] = [project.value.binaries.value, project.value.options.value];
    const lines = view.console.value?.pieces.filter(({ isTyped }) => isTyped) ?? [];
    const [typed, keys] = [lines.map(({ text }) => text).join(""), scriptOf(options)];
    const found = await service.ask("bugs", { files, binaries, sources, options, keys, typed });
    verdict.value = { ...found, files };
  });
}

export function checkLab(lab: string): void {
  grade.value = undefined;
  void start("grade", async (service) => {
    const [files, binaries] = [project.value.files.value, project.value.binaries.value];
    const { id } = project.value.identity;
    grade.value = { ...(await service.ask("grade", { lab, files, binaries })), files };
    remember(`score/${id}`, `${grade.value.score} of ${grade.value.maximum}`);
  });
}

export const lastScore = (id: string) => recall<string>(`score/${id}`);

export function keepJobsReady(): void {
  effect(() => {
    void project.value;
    cancel();
    verdict.value = undefined;
    grade.value = undefined;
  });
  // After the first service, so that two Pythons do not start at once.
  effect(() => {
    if (project.value.identity.lab && loading.value === null && !connection) {
      connected()
        .ask("expectLab", {})
        .catch(() => {});
    }
  });
}
