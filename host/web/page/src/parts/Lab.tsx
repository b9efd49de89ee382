// A lab's handout, and the points that the work earns.
import { batch, useSignal } from "@preact/signals";
import type { Lab as Offered } from "../catalog";
import type { Check, Grade } from "../protocol";
import { checkLab, grade, job } from "../state/jobs";
import { chooseMachine, reset } from "../state/machine";
import { capitalised, complain, dismiss, notify } from "../state/notices";
import { main, project } from "../state/projects";
import { ask, loading } from "../state/service";
import { versionIn } from "../state/stores";
import { download, downloadZip } from "../state/transfer";
import { Prose } from "../widgets/Prose";
import { Handout } from "./Handout";
import { Progress } from "./Problems";

const IN_PLACE_OF_COMMANDS = [
  "Save it as: paste it into a new file, which + makes",
  "`vmrun`: Run. Its options, such as `--keys` and `--set`, are in Settings. Ctrl-C is Pause",
  "`--machine`, `tick32.toml`: nothing, since a lab opens on its own machine",
  "`vmlab check`: Check",
  "`vmcheck`: Find bugs",
  "`step`, `next`, `finish`, `reverse-stepi`: Step, Step over, Step out, Step back",
  "`break`: click a line's number",
  "`watch`: run, click the word or register, and ask who wrote it",
  "`catch`: Next interrupt",
  "`info interrupts`: unfold Interrupts",
  "`print`, `x`, `backtrace`: unfold Registers, Memory, Stack",
  "`--timeline`, `--profile`: the Timeline, and Cycles above the editor",
];

async function handIn(lab: Offered): Promise<void> {
  const { id, main, machine, dialect, sources, provided } = lab;
  const opened = project.value;
  const [files, binaries] = [opened.files.value, opened.binaries.value];
  const text = versionIn(files, main);
  if (text === null) throw new Error(`the lab needs a file called \`${main}\``);
  opened.open.value = main;
  if (loading.value !== null) notify("request", "The download starts once the machine has loaded.");
  // The work must get out even if Python is lost.
  const [programs, options] = [lab.programs.map(({ linked }) => linked), { machine, dialect }];
  const read = await ask("alone", { files, binaries, programs, options }).catch(() => undefined);
  const used = read?.parts ?? (/\.inc(lude|bin)/i.test(text) ? Object.keys(files) : []);
  const parts = [...new Set([...sources, ...used])].filter((name) => !provided.includes(name));
  if (parts.length > 1) downloadZip(id, parts);
  else download(main.replace(/.*\//, ""), text);
  const work = sources.length > 1 ? "the program" : main;
  let warning = "";
  if (read && !read.isRunnable) warning = `But ${work} has errors, so it would earn no points.`;
  else if (parts.every((name) => opened.isOriginal(name))) {
    warning = `But ${work} is still the starter, with none of your work.`;
  }
  const name = parts.length > 1 ? `${id}.zip` : main;
  notify("request", `Downloaded ${name}. ${warning || "Hand it in as your course asks."}`);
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
    dismiss("request");
    checkLab(lab.id);
  };
  return (
    <section class="pane lab" aria-label="Lab">
      <div class="heading">
        <h2 class="unseen">Lab</h2>
        {tab("Handout", false)}
        {tab("Points", true)}
        <span class="hint" />
        <button type="button" class="quiet" onClick={() => handIn(lab).catch(complain)}>
          Download to hand in
        </button>
        <button type="button" class="primary" onClick={check}>
          Check
        </button>
      </div>
      <div class="body" tabIndex={0} hidden={showsPoints.value}>
        {/\bvm(run|lab|dbg|check)\b/.test(lab.handout) && (
          <details class="aside">
            <summary>This names terminal commands. What do I do here?</summary>
            {IN_PLACE_OF_COMMANDS.map((words) => (
              <p key={words}>
                <Prose text={words} />
              </p>
            ))}
          </details>
        )}
        <Handout lab={lab} />
      </div>
      <div class="body points" tabIndex={0} hidden={!showsPoints.value}>
        {job.value?.kind === "grade" ? <Progress /> : <Points lab={lab} />}
      </div>
    </section>
  );
}

function Points({ lab }: { lab: Offered }) {
  if (!grade.value) return <p class="empty">Press Check to see what your work earns.</p>;
  const { summary, score, maximum, problem, warnings, checks, choices, files } = grade.value;
  const firstFailed = checks.find(({ passed }) => !passed);
  const list = (choice: string | null) =>
    checks
      .filter((check) => check.choice === choice)
      .map((check, at) => (
        <Row
          key={at}
          check={check}
          isOpen={check === firstFailed}
          onShow={() => showMe(lab, check, checks.indexOf(check))}
        />
      ));
  const isOld = files !== project.value.files.value;
  return (
    <>
      {isOld && <p class="outdated">You have edited the source since. Check again.</p>}
      <p class={isOld ? "score faint" : "score"} role="status">
        {summary}
      </p>
      {!isOld && <meter aria-label="Points" value={score} max={maximum} />}
      {!lab.sources.includes(project.value.open.value) && (
        <p class="faint">
          The graded {lab.sources.length > 1 ? "files are" : "file is"} {lab.sources.join(", ")}.
        </p>
      )}
      {warnings.map((warning) => (
        <Feedback key={warning} message={warning} />
      ))}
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

function showMe(lab: Offered, check: Check, at: number): void {
  const { linked = [], uses = [] } = lab.programs[lab.programOfCheck[at] ?? 0] ?? {};
  batch(() => {
    main.value = linked[0] ?? lab.main;
    project.value.open.value = lab.sources.find((name) => uses.includes(name)) ?? main.value;
  });
  chooseMachine(lab.machine);
  reset({ keys: check.replay, changes: [], cycle: "end" }, "This is where the check ended.");
}

/** Lines such as `expected | 12` quote a program or its output, and are shown as they are. */
function Feedback({ message }: { message: string }) {
  const unwrapped = message.replace(/\n {6}(?![ =]|\w* ?\|)/g, " "); // as for a terminal
  const pieces = unwrapped.split(/((?:^[ \w]{5,10} \|.*\n?)+)/m);
  return (
    <>
      {pieces.map((piece, at) =>
        at % 2 ? (
          <pre key={at} class="quoted" tabIndex={0}>
            {piece.trimEnd()}
          </pre>
        ) : (
          piece && (
            <p key={at} class="feedback">
              <Prose text={(at || /^\S*[(:]/.test(piece) ? piece : capitalised(piece)).trimEnd()} />
            </p>
          )
        ),
      )}
    </>
  );
}

function Row({ check, isOpen, onShow }: { check: Check; isOpen: boolean; onShow: () => void }) {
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
  return (
    <details open={isOpen}>
      <summary class="check">{headline}</summary>
      <Feedback message={check.message} />
      {check.case && <p>This was with {check.case}.</p>}
      {check.screen && <pre class="still">{check.screen}</pre>}
      {check.noReplay && (
        <p class="faint">
          <Prose text={check.noReplay} />
        </p>
      )}
      {check.replay && (
        <button type="button" onClick={onShow}>
          Show me
        </button>
      )}
    </details>
  );
}
