import { effect } from "@preact/signals";
import { render } from "preact";
import { App } from "./App";
import { keepJobsReady } from "./state/jobs";
import { keepRunning } from "./state/machine";
import { openFirst, project } from "./state/projects";
import { keepReading } from "./state/reading";
import { reloadIfOutdated } from "./state/site";
import { importFiles } from "./state/transfer";

reloadIfOutdated();
await openFirst();
keepReading();
keepRunning();
keepJobsReady();
render(<App />, document.body);

effect(() => {
  document.title = `${project.value.identity.title} - Tick32`;
});

// Before the editor, which would paste a dropped file into the open one.
function takeDroppedFiles(event: DragEvent): void {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  event.stopPropagation();
  void importFiles([...event.dataTransfer.files]);
}
addEventListener(
  "dragover",
  (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
);
addEventListener("drop", takeDroppedFiles, { capture: true });
