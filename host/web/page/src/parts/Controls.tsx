// The buttons that move the machine, with their keys.
import { computed, effect } from "@preact/signals";
import { duration, grouped } from "../numbers";
import type { MoveName } from "../protocol";
import {
  isMoving,
  isStale,
  loaded,
  move,
  reset,
  SPEEDS,
  speed,
  state,
  tell,
  view,
} from "../state/machine";
import { unfolded } from "../state/preferences";
import { isMuted, toggleMute } from "../state/sound";
import { dialog } from "../widgets/Dialog";
import { Icon, type IconName } from "../widgets/Icon";
import { focusKeyboard } from "./keys";

interface Control {
  label: string;
  icon: IconName;
  key: string;
  about: string;
  act: () => void;
  isUseless?: () => boolean;
}

const cycle = computed(() => view.clock.value?.cycle ?? 0);
const isAtStart = computed(() => !loaded.value || cycle.value === 0);
const canStepOut = computed(() => view.status.value?.canStepOut ?? false);
const takesKeys = computed(() => view.status.value?.takesKeys ?? false);
const isOver = () => state.value === "exited" && !isStale.value;
let wantsKeys = false;

/** A key that is typed in the editor right after Run must stay there, unless it is a game. */
function run(): void {
  if (document.activeElement?.closest(".cm-editor")) wantsKeys = true;
  else focusKeyboard();
  move("run");
}

effect(() => {
  const [isRunning, isPlayed] = [state.value === "running", takesKeys.value];
  if (wantsKeys && isRunning && isPlayed) focusKeyboard();
  if (isRunning ? isPlayed : view.status.peek()?.doing === "run") wantsKeys = false;
  if (state.value === "input") unfolded.Console.value = true;
});

const moving = (name: MoveName & IconName) => ({ icon: name, act: () => move(name) });

export const CONTROLS: Control[] = [
  {
    label: "Run",
    icon: "run",
    key: "F5",
    about: "Run until a breakpoint or the end",
    act: run,
    isUseless: () => isMoving.value && !isStale.value,
  },
  {
    label: "Pause",
    icon: "pause",
    key: "F6",
    about: "Stop where it is",
    act: () => tell("pause", {}),
    isUseless: () => !isMoving.value,
  },
  { label: "Step", key: "F8", about: "Run one instruction", ...moving("step"), isUseless: isOver },
  {
    label: "Step over",
    key: "F10",
    about: "Run one line, with any routine that it calls",
    ...moving("over"),
    isUseless: isOver,
  },
  {
    label: "Step out",
    key: "F11",
    about: "Run until this routine or handler returns",
    ...moving("out"),
    isUseless: () => isOver() || !canStepOut.value,
  },
  {
    label: "Step back",
    key: "Shift+F8",
    about: "Undo one instruction",
    ...moving("back"),
    isUseless: () => isAtStart.value,
  },
  {
    label: "Run back",
    key: "Shift+F5",
    about: "Run backwards to a breakpoint or the start",
    ...moving("runBack"),
    isUseless: () => isAtStart.value,
  },
  {
    label: "Next interrupt",
    key: "F4",
    about: "Run until the CPU enters a handler",
    ...moving("interrupt"),
    isUseless: isOver,
  },
  { label: "Reset", icon: "reset", key: "F2", about: "Start again", act: () => reset() },
];

export const MUTE_KEY = "F7";

addEventListener("keydown", (event) => {
  const hasCommand = event.ctrlKey || event.metaKey;
  let pressed = hasCommand || event.altKey ? "" : `${event.shiftKey ? "Shift+" : ""}${event.key}`;
  if (hasCommand && event.key === "Enter") pressed = "F5"; // laptops hide the F keys
  if (hasCommand && event.key === "s") event.preventDefault(); // it is saved already
  if (pressed === MUTE_KEY) {
    event.preventDefault();
    if (!event.repeat) toggleMute();
  }
  const control = CONTROLS.find(({ key }) => key === pressed);
  if (!control) return;
  event.preventDefault();
  if (!dialog.value && !control.isUseless?.()) control.act();
});

function Button({ label, icon, about, act, isUseless, shortcut }: Control & { shortcut: string }) {
  // Not `disabled`, which would take the keyboard's focus away in the middle of stepping.
  const isOff = isUseless?.() ?? false;
  return (
    <button
      type="button"
      class={`control ${icon}`}
      title={`${about} (${shortcut})`}
      aria-keyshortcuts={shortcut}
      aria-disabled={isOff}
      onClick={() => isOff || act()}
    >
      <Icon name={icon} />
      <span>{label}</span>
    </button>
  );
}

export function Controls() {
  const choose = (index: number) => {
    speed.value = index;
  };
  return (
    <nav class="controls" aria-label="Controls">
      {CONTROLS.map((control) => (
        <Button {...control} key={control.label} shortcut={control.key} />
      ))}
      <select
        aria-label="Speed"
        title="Speed"
        value={speed.value}
        onChange={(event) => choose(event.currentTarget.selectedIndex)}
      >
        {SPEEDS.map(({ label }, index) => (
          <option key={label} value={index}>
            {label}
          </option>
        ))}
      </select>
    </nav>
  );
}

const cycleText = computed(() => grouped(cycle.value));
const timeText = computed(() => duration(cycle.value));

export function Clock() {
  return (
    <p class="clock">
      cycle <b>{cycleText}</b> <span>{timeText}</span>
    </p>
  );
}

export function Mute() {
  return (
    <button
      type="button"
      class="quiet mute"
      title={`Turn the sound ${isMuted.value ? "on" : "off"} (${MUTE_KEY})`}
      aria-label="Mute"
      aria-keyshortcuts={MUTE_KEY}
      aria-pressed={isMuted.value}
      onMouseDown={(event) => event.preventDefault()} // a game keeps the keys
      onClick={toggleMute}
    >
      <Icon name={isMuted.value ? "muted" : "sound"} />
    </button>
  );
}
