// Errors, faults and vmcheck's findings, under the source.
import { duration } from "../numbers";
import type { Finding } from "../protocol";
import { cancel, job, verdict } from "../state/jobs";
import { chooseMachine, reset, view } from "../state/machine";
import { type Problem, problems } from "../state/problems";
import { project } from "../state/projects";
import { applyFix, canApply } from "../state/reading";
import { IconButton } from "../widgets/Icon";
import { PlaceLink, Prose } from "../widgets/Prose";

export function Problems() {
  const note = view.status.value?.note;
  const isSearching = job.value?.kind === "bugs";
  const isEmpty = !(problems.value.length || verdict.value || isSearching || note);
  return (
    <section class={isEmpty ? "unseen" : "problems"} aria-label="Problems" aria-live="polite">
      {isSearching && <Progress />}
      <Summary />
      {problems.value.map((problem, at) => (
        <Entry key={at} {...problem} />
      ))}
      {note && <pre class="problem">{note}</pre>}
    </section>
  );
}

export function Progress() {
  const { doing = "", share } = job.value ?? {};
  return (
    <div class="job">
      <span aria-hidden="true">{doing.replace(/^./, (first) => first.toUpperCase())}</span>
      <progress aria-label="Checking" {...(share ? { value: share } : {})} />
      <button type="button" onClick={cancel}>
        Stop checking
      </button>
    </div>
  );
}

function Summary() {
  if (!verdict.value) return null;
  const { findings, seconds, ending, notCovered, usedTrialKeys, files } = verdict.value;
  const count = ["No bugs", "1 bug"][findings.length] ?? `${findings.length} bugs`;
  const how = `${usedTrialKeys ? ", with trial keys" : ""}${ending ? `; then ${ending}` : ""}`;
  const age = files === project.value.files.value ? "" : " You have edited the source since.";
  const close = () => {
    verdict.value = undefined;
  };
  return (
    <div class="job">
      <p>
        <Prose text={`${count} found in ${duration(seconds * 1e7)} of machine time${how}.${age}`} />
        {notCovered.map((gap) => (
          <span key={gap} class="not-covered">
            <b>Not covered:</b> <Prose text={`${gap}.`} />
          </span>
        ))}
      </p>
      <IconButton name="close" label="Clear the findings" onClick={close} />
    </div>
  );
}

function Entry({ diagnostic, files }: Problem) {
  const { severity, code, message, place, help, facts, notes, fixes, machine } = diagnostic;
  const showMe = ({ witness, cycle }: Finding) =>
    reset({ keys: witness, changes: [], cycle }, "This is the moment when the bug shows.");
  return (
    <div class={`problem ${severity}`}>
      <p>
        <span class="remedies">
          {"witness" in diagnostic && (
            <button type="button" onClick={() => showMe(diagnostic)}>
              Show me
            </button>
          )}
          {machine && (
            <button type="button" onClick={() => chooseMachine(machine)}>
              Switch to {machine}
            </button>
          )}
          {fixes
            .filter((fix) => canApply(fix, files))
            .map((fix) => (
              <button key={fix.title} type="button" title={fix.title} onClick={() => applyFix(fix)}>
                {fixes.length > 1 ? <Prose text={`Fix it: ${fix.title}`} /> : "Fix it"}
              </button>
            ))}
        </span>
        <span class="severity">{severity === "finding" ? code : severity}</span>{" "}
        <PlaceLink place={place} /> <Prose text={message} />
      </p>
      {facts.map((fact) => (
        <p key={fact} class="faint">
          {fact}
        </p>
      ))}
      {notes.map((note, at) => (
        <p key={at}>
          <PlaceLink place={note.place} /> <Prose text={note.message} />
        </p>
      ))}
      {help && (
        <p class="advice">
          <b>help:</b> <Prose text={help} />
        </p>
      )}
    </div>
  );
}
