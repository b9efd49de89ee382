import { caption, isStale, isUntouched, loaded, obstacle, state, view } from "../state/machine";
import { firstError, isSlow, reading } from "../state/reading";
import { loading } from "../state/service";
import { catalog } from "../state/site";
import { unfold } from "../widgets/Pane";
import { PlaceLink, Prose } from "../widgets/Prose";

/** One sentence on what the machine is doing, or why it cannot. */
export function StatusLine() {
  const [read, status] = [reading.value, view.status.value];
  const isIdle = !loaded.value || isUntouched.value;
  const hasErrors = read && !read.isRunnable && isIdle;
  let [mood, words] = [state.value ?? "paused", status?.words ?? ""];
  if (caption.value && mood !== "running") words = `${caption} ${words.replace("Paused.", "")}`;
  if (loading.value !== null) {
    words = catalog.form === "static" ? "Loading the machine. You can edit already." : "Starting.";
  } else if (isSlow.value) {
    words = "Assembling.";
  } else if (obstacle.value) {
    [mood, words] = ["stuck", obstacle.value];
  } else if (hasErrors) {
    mood = "stuck";
    words = read.sources.length ? "Mend the errors, and it can run." : "There is no program yet.";
  } else if (!loaded.value) {
    words = "";
  } else if (isStale.value && !isIdle) {
    const isOther = read?.sources[0] !== loaded.value.sources[0];
    words += isOther ? ` Run starts ${read?.sources[0]}.` : " Run starts the edited program.";
  }
  return (
    <div class={`status ${mood}`}>
      <p role="status">
        <Prose text={words} />
      </p>
      {loading.value !== null && <progress aria-label="Loading" value={loading.value} />}
      {hasErrors ? <PlaceLink place={firstError()} /> : <Details />}
    </div>
  );
}

function Details() {
  const { shutGate, otherRom } = view.status.value ?? {};
  if (!loaded.value) return null;
  return (
    <>
      {state.value === "paused" && <Whereabouts />}
      {otherRom && !isStale.value && <p class="other-rom">{otherRom}.</p>}
      {shutGate && !isStale.value && (
        <p class="shut-gate">
          <Prose text={shutGate} />{" "}
          <button type="button" class="link" onClick={() => unfold("Interrupts")}>
            Show the gates
          </button>
        </p>
      )}
    </>
  );
}

function Whereabouts() {
  const { place = null, caller, instruction } = view.position.value ?? {};
  if (!place) return <p class="whereabouts">Next, with no source line: {instruction}</p>;
  return (
    <p class="whereabouts">
      At <PlaceLink place={place} />
      {caller && ", called from "}
      <PlaceLink place={caller ?? null} />
    </p>
  );
}
