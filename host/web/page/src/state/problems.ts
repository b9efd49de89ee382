// All that is wrong with the program, whichever tool has found it.
import { computed } from "@preact/signals";
import type { Texts } from "../catalog";
import type { Diagnostic, Finding } from "../protocol";
import { verdict } from "./jobs";
import { isStale, loaded, view } from "./machine";
import { reading } from "./reading";

export interface Problem {
  diagnostic: Diagnostic | Finding;
  /** The texts that it is about. */
  files: Texts;
}

const NONE: Diagnostic[] = [];
// Apart, so that a new status with no report does not make a new list.
const reports = computed(() => {
  const found = view.status.value?.reports;
  return found?.length && !isStale.value ? found : NONE;
});

const about = (files: Texts = {}, diagnostics: Diagnostic[] = []): Problem[] =>
  diagnostics.map((diagnostic) => ({ diagnostic, files }));

export const problems = computed(() => [
  ...about(loaded.value?.texts, reports.value),
  ...about(reading.value?.files, reading.value?.diagnostics),
  ...about(verdict.value?.files, verdict.value?.findings),
]);
