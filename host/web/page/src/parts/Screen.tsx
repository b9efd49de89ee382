import { computed, effect, signal } from "@preact/signals";
import type { Picture } from "../protocol";
import { deeds, isUntouched, move, state, tell, view } from "../state/machine";
import { isScreenLarge, unfolded } from "../state/preferences";
import { project } from "../state/projects";
import { build, catalog } from "../state/site";
import { Icon } from "../widgets/Icon";
import { flip, Title } from "../widgets/Pane";
import { Display, gridOf } from "./Display";
import { keyOf, makeKeyboard } from "./keys";
import { StatusLine } from "./StatusLine";
import { TouchKeys } from "./TouchKeys";

const STEPS: Record<string, [number, number]> = {
  up: [-1, 0],
  down: [1, 0],
  left: [0, -1],
  right: [0, 1],
};

/** A game's title, to show until it is first run. */
const poster = signal<Picture | undefined>(undefined);
const picture = computed(() => (isUntouched.value && poster.value) || view.screen.value);
const isPoster = computed(() => Boolean(poster.value) && isUntouched.value);
const bitmap = computed(() => picture.value?.bitmap);
const hasBitmap = computed(() => Boolean(bitmap.value));
const columns = computed(() => gridOf(picture.value).columns);
const rows = computed(() => gridOf(picture.value).rows);
/** Until the next reset, or a program that clears its text would shake the page. */
const keepsText = signal(false);
/** Of the first cell or pixel. RARS's Display has none. */
const base = computed(() => {
  const address = bitmap.value?.address ?? view.screen.value?.address;
  return address !== undefined && address >= 0 && address < 2 ** 32 ? address : undefined;
});
const usesScreen = computed(() => view.status.value?.usesScreen ?? false);
const isBlank = computed(() => !usesScreen.value && !isPoster.value);
const chosen = signal<{ row: number; column: number } | undefined>(undefined);
const hasFocus = signal(false);
const keyboard = makeKeyboard((stroke) => tell("key", stroke));

effect(() => {
  const opened = project.value;
  const game = catalog.examples.find(({ id }) => `example:${id}` === opened.identity.id);
  poster.value = undefined;
  if (game?.group !== "Games") return;
  const show = (found: Picture) => {
    if (opened === project.peek() && isUntouched.peek()) poster.value = found;
  };
  fetch(`posters/${game.id}.json?${build}`)
    .then((reply) => reply.json())
    .then(show, () => {});
});
effect(() => {
  void deeds.value;
  chosen.value = undefined;
  if (!isUntouched.value) poster.value = undefined;
});
effect(() => {
  if (!isBlank.value) unfolded.Screen.value = true;
});

effect(() => {
  if (isUntouched.value || !bitmap.value) keepsText.value = false;
  if (bitmap.value && !bitmap.value.isAlone) keepsText.value = true;
});

function findWriter(): void {
  const [cell, size] = [chosen.value, hasBitmap.value ? 4 : 2];
  if (!cell || base.value === undefined) return;
  move("writer", base.value + size * (cell.row * columns.value + cell.column), size);
}

function choose(row: number, column: number): void {
  const within = (value: number, count: number) =>
    Math.min(Math.max(Math.floor(value), 0), count - 1);
  if (isUntouched.value || base.value === undefined) return;
  chosen.value = { row: within(row, rows.value), column: within(column, columns.value) };
}

function chooseAt({ clientX, clientY, currentTarget }: MouseEvent): void {
  const { left, top, width, height } = (currentTarget as HTMLElement).getBoundingClientRect();
  choose(((clientY - top) / height) * rows.value, ((clientX - left) / width) * columns.value);
}

const choosing = {
  claimsKey(event: KeyboardEvent) {
    if (event.key === "Escape") chosen.value = undefined;
    const [step, cell] = [STEPS[keyOf(event) ?? ""], chosen.value ?? { row: 0, column: 0 }];
    if (!step || !event.shiftKey || state.value === "running") return false;
    choose(cell.row + step[0], cell.column + step[1]);
    return true;
  },
  onClick: (event: MouseEvent) => state.value !== "running" && chooseAt(event),
  onDblClick(event: MouseEvent) {
    chooseAt(event);
    findWriter();
  },
};

export function Screen() {
  return (
    <section
      class={`pane screen ${hasFocus.value ? "has-keys" : ""} ${isBlank.value ? "unused" : ""} ${unfolded.Screen.value ? "" : "folded"}`}
      aria-label="Screen"
    >
      <div class="heading">
        <Title name="Screen" />
        <Hint />
        <button
          type="button"
          class="quiet enlarge"
          aria-label="Large screen"
          title="Large screen"
          aria-pressed={isScreenLarge.value}
          onClick={() => flip(isScreenLarge)}
        >
          <Icon name="large" />
        </button>
      </div>
      <Display
        {...{ picture, keyboard, hasFocus, ...choosing }}
        palette={catalog.palette}
        showsText={keepsText.value}
        isPoster={isPoster.value}
      >
        {isPoster.value && <p class="invitation">Press Run to play</p>}
        {isBlank.value && <p class="blank">Nothing is drawn</p>}
        <Cell />
      </Display>
      <TouchKeys down={keyboard.down} up={keyboard.up} />
      <StatusLine />
    </section>
  );
}

function Hint() {
  let words = "";
  if (hasFocus.value) words = "Keys go to the program";
  else if (usesScreen.value && state.value === "running")
    words = "Click the screen to give it keys";
  else if (usesScreen.value && base.value !== undefined)
    words = `Click a ${hasBitmap.value ? "pixel" : "cell"} to see who wrote it`;
  return <span class="hint">{words}</span>;
}

function Cell() {
  if (!chosen.value) return null;
  const { row, column } = chosen.value;
  const sides = `${row > rows.value / 2 ? "above" : ""} ${column > columns.value / 2 ? "before" : ""}`;
  return (
    <div class={`cell ${sides}`} style={{ "--row": row, "--column": column }}>
      <div>
        <span role="status">
          Row {row}, column {column}
        </span>
        <button type="button" onClick={findWriter}>
          Who wrote this?
        </button>
      </div>
    </div>
  );
}
