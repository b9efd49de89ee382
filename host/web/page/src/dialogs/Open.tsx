// The one menu: your work, the games, the examples, the labs and the machine.
import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { lastScore } from "../state/jobs";
import { codeIn, unpack } from "../state/links";
import { wordsOf } from "../state/notices";
import {
  type Entry,
  entries,
  isEdited,
  openEntry,
  openShared,
  project,
  startProgram,
} from "../state/projects";
import { machine } from "../state/reading";
import { catalog } from "../state/site";
import { closeDialog, Dialog } from "../widgets/Dialog";
import { Icon } from "../widgets/Icon";
import { Prose } from "../widgets/Prose";
import { MachineChoice } from "./Settings";

export function OpenDialog() {
  const all = entries();
  const { options } = project.value;
  const before = useRef({ machine: machine.value, options: options.value }).current;
  // A machine that was chosen just now is meant for the new program, not for the one that is left.
  const chosen = machine.value === before.machine ? undefined : machine.value?.name;
  const then = (deed: () => Promise<void>) => () => {
    closeDialog();
    options.value = before.options;
    void deed();
  };
  const group = (name: Entry["group"]) => (
    <>
      <h3>{name}</h3>
      {all
        .filter((entry) => entry.group === name)
        .map((entry) => (
          <button
            key={entry.id}
            type="button"
            class="entry"
            title={entry.about}
            aria-current={entry.id === project.value.identity.id}
            onClick={then(() => openEntry(entry))}
          >
            <b>{entry.title}</b>
            {entry.machine && entry.machine !== catalog.machines[0]?.name && (
              <small class="chip">{entry.machine}</small>
            )}
            {entry.originals && isEdited(entry.id) && <i> edited</i>}
            {!entry.lab && <span>{entry.about}</span>}
            {lastScore(entry.id) && <span>Last check: {lastScore(entry.id)}</span>}
          </button>
        ))}
    </>
  );
  return (
    <Dialog title="Open" isWide>
      <div class="groups">
        <div>
          {group("Your work")}
          <button type="button" class="primary" onClick={then(() => startProgram(chosen))}>
            <Icon name="plus" /> New program
          </button>
          {group("Games")}
        </div>
        <div>{group("Examples")}</div>
        <div>{group("Labs")}</div>
      </div>
      <div class="row spread">
        <MachineChoice />
        <LinkField />
      </div>
    </Dialog>
  );
}

/** A link holds its site's address, but any Tick32 page can open it. */
function LinkField() {
  const problem = useSignal("");
  const onSubmit = async (event: Event) => {
    event.preventDefault();
    const link = String(new FormData(event.target as HTMLFormElement).get("link"));
    try {
      await openShared(await unpack(codeIn(link) ?? ""));
      closeDialog();
    } catch (error) {
      problem.value = wordsOf(error);
    }
  };
  return (
    <form class="row" onSubmit={onSubmit}>
      <input name="link" aria-label="A shared link" placeholder="Paste a shared link" required />
      <button type="submit">Open link</button>
      <p role="alert" class="wrong">
        <Prose text={problem.value} />
      </p>
    </form>
  );
}
