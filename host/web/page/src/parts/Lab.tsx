// A lab's handout, and the points that the work earns.
import { useSignal } from "@preact/signals";
import type { Lab as Offered } from "../catalog";
import type { Check, Grade } from "../protocol";
import { checkLab, grade, job } from "../state/jobs";
import { reset } from "../state/machine";
import { capitalised, complain } from "../state/notices";
import { project } from "../state/projects";
import { caughtUp, reading } from "../state/reading";
import { versionIn } from "../state/stores";
import { download, downloadZip } from "../state/transfer";
import { Prose } from "../widgets/Prose";
import { Handout } from "./Handout";
import { Progress } from "./Problems";

const COMMANDS =
  "Where this says `vmrun` or `vmdbg`, use Run and Step; their options are in Settings. " +
  "`vmlab check` is Check, and `vmcheck` is Find bugs.";

async function handIn({ id, main }: Offered): Promise<void> {
  const text = versionIn(project.value.files.value, main);
  if (text === null) return complain(`the lab needs a file called \`${main}\``);
  project.value.open.value = main;
  if (/\.inc(lude|bin)/i.test(text)) await caughtUp();
  const parts = reading.value?.sources[0] === main ? reading.value.parts : [];
  if (parts.length > 1) downloadZip(id, parts);
  else download(main, text);
}

export function Lab({ lab }: { lab: Offered }) {
  const showsPoints = useSignal(false);
  const tab = (label: string, isPoints: boolean) => (
    <button
      type="button"
      class="quiet"
      aria-pressed={showsPoints.value === isPoints}
      onClick={() => Object.assign(showsPoints, { value: isPoints })}
    >
      {label}
    </button>
  );
  const check = () => {
    showsPoints.value = true;
    checkLab(lab.id);
  };
  return (
    <section class="pane lab" aria-label="Lab">
      <div class="heading">
        <h2 class="unseen">Lab</h2>
        {tab("Handout", false)}
        {tab("Points", true)}
        <span class="hint" />
        <button type="button" class="quiet" onClick={() => handIn(lab)}>
          Download to hand in
        </button>
        <button type="button" class="primary" onClick={check}>
          Check
        </button>
      </div>
      <div class="body" tabIndex={0} hidden={showsPoints.value}>
        {/\bvm(run|lab|dbg|check)\b/.test(lab.handout) && (
          <p class="aside">
            <Prose text={COMMANDS} />
          </p>
        )}
        <Handout lab={lab} />
      </div>
      <div class="body points" tabIndex={0} hidden={!showsPoints.value}>
        {job.value?.kind === "grade" ? <Progress /> : <Points main={lab.main} />}
      </div>
    </section>
  );
}

function Points({ main }: { main: string }) {
  if (!grade.value) return <p class="empty">Press Check to see what your work earns.</p>;
  const { summary, score, maximum, problem, checks, choices, files } = grade.value;
  const firstFailed = checks.find(({ passed }) => !passed);
  const list = (choice: string | null) =>
    checks
      .filter((check) => check.choice === choice)
      .map((check, at) => (
        <Row key={at} check={check} main={main} isOpen={check === firstFailed} />
      ));
  return (
    <>
      <p class="score" role="status">
        {summary}
      </p>
      <meter aria-label="Points" value={score} max={maximum} />
      {files !== project.value.files.value && (
        <p class="faint">You have edited the source since.</p>
      )}
      {problem ? <pre>{`${problem}\n\nNo check can run until that is mended.`}</pre> : list(null)}
      {Object.entries(problem ? {} : choices).map(([name, choice]) => (
        <div key={name}>
          <p>{rule(choice)}</p>
          {list(name)}
        </div>
      ))}
    </>
  );
}

function rule({ required, extra }: Grade["choices"][string]): string {
  return `Any ${required} of these count${extra ? `; each further one earns ${extra} extra` : ""}:`;
}

function Row({ check, main, isOpen }: { check: Check; main: string; isOpen: boolean }) {
  const headline = (
    <>
      <b>{check.passed ? "pass" : "fail"}</b>
      <span>
        <Prose text={check.title} />
      </span>
      <span class="faint">
        {check.earned}/{check.points}
      </span>
    </>
  );
  if (check.passed) return <div class="check passed">{headline}</div>;
  const showMe = () => {
    project.value.open.value = main;
    reset({ keys: check.replay, changes: [], cycle: "end" }, "This is where the check ended.");
  };
  return (
    <details open={isOpen}>
      <summary class="check">{headline}</summary>
      <p class="feedback">
        <Prose text={capitalised(check.message)} />
      </p>
      {check.case && <p>This was with {check.case}.</p>}
      {check.screen && <pre class="still">{check.screen}</pre>}
      {check.noReplay && (
        <p class="faint">
          <Prose text={check.noReplay} />
        </p>
      )}
      {check.replay && (
        <button type="button" onClick={showMe}>
          Show me
        </button>
      )}
    </details>
  );
}
