// Who had the CPU and when, and the handle that drags the machine through its past.
import { computed, useSignalEffect } from "@preact/signals";
import { useRef } from "preact/hooks";
import { fromBase64 } from "../bytes";
import { duration, grouped } from "../numbers";
import type { Lanes } from "../protocol";
import { goTo, timelineSpan, view } from "../state/machine";
import { shownTheme } from "../state/preferences";
import { IconButton } from "../widgets/Icon";
import { Pane } from "../widgets/Pane";
import { useWidth } from "../widgets/useWidth";
import { resize } from "./painting";

const LEAST_SPAN = 40; // cycles
const ZOOM = 4;
const KEY_STEPS: Record<string, number> = {
  ArrowLeft: -0.01,
  ArrowDown: -0.01,
  ArrowRight: 0.01,
  ArrowUp: 0.01,
  PageDown: -0.1,
  PageUp: 0.1,
};

const cycle = computed(() => view.clock.value?.cycle ?? 0);
const newest = computed(() => view.clock.value?.newest ?? 0);
const isZoomed = computed(() => timelineSpan.value.end !== null);
const start = computed(() => timelineSpan.value.start);
const end = computed(() => timelineSpan.value.end ?? newest.value);
const names = computed(() => view.timeline.value?.lanes.map(({ name }) => name).join() || "main");

/** Show `span` cycles, with the cycle `about` at this share of the way across. */
function look(span: number, about: number, share: number): void {
  const width = Math.max(Math.round(span), LEAST_SPAN);
  const first = Math.min(Math.max(Math.round(about - share * width), 0), newest.value - width);
  const range = first < 0 ? { start: 0, end: null } : { start: first, end: first + width };
  timelineSpan.value = { ...timelineSpan.value, ...range };
}

const zoom = (factor: number) => look((end.value - start.value) * factor, cycle.value, 0.5);

export function Timeline() {
  return (
    <Pane name="Timeline" tools={<Tools />}>
      <div class="lanes">
        <Names />
        <Strip />
      </div>
    </Pane>
  );
}

function Tools() {
  const span = end.value - start.value;
  const words = isZoomed.value ? `Showing ${duration(span)} from ${duration(start.value)}` : "";
  const onSubmit = (event: Event) => {
    event.preventDefault();
    const typed = String(new FormData(event.target as HTMLFormElement).get("cycle"));
    goTo(Math.min(Number(typed.replace(/\D/g, "")), Number.MAX_SAFE_INTEGER));
  };
  const isFull = view.timeline.value?.isFull;
  return (
    <>
      <span class="hint">
        {isFull ? "The lanes end after a million changes. " : ""}
        {words || (span > 0 && `Drag to any moment of ${duration(span)}`)}
      </span>
      <form onSubmit={onSubmit}>
        <input
          name="cycle"
          aria-label="Go to cycle"
          placeholder="Go to cycle"
          pattern="[0-9, ]{1,19}"
          autocomplete="off"
          required
        />
      </form>
      <IconButton name="minus" label="Zoom out" onClick={() => zoom(ZOOM)} />
      <IconButton name="plus" label="Zoom in" onClick={() => zoom(1 / ZOOM)} />
      <button type="button" class="quiet" onClick={() => zoom(Number.POSITIVE_INFINITY)}>
        Whole run
      </button>
    </>
  );
}

function Names() {
  return (
    <div class="lane-names">
      {names.value.split(",").map((name) => (
        <div key={name}>{name}</div>
      ))}
    </div>
  );
}

function draw(canvas: HTMLCanvasElement, { columns, lanes, marks, known, start, end }: Lanes) {
  const [height, style] = [12, getComputedStyle(canvas)];
  const context = resize(canvas, columns, height * Math.max(lanes.length, 3));
  const colour = (name: string) => style.getPropertyValue(`--lane-${name}`);
  context.clearRect(0, 0, canvas.width, canvas.height);
  for (const [row, { name, shares }] of lanes.entries()) {
    context.fillStyle = colour(name.split(" ")[0] ?? "") || colour("main");
    for (const [x, share] of fromBase64(shares).entries()) {
      const filled = share && 3 + Math.round((7 * share) / 255); // a moment still shows
      context.fillRect(x, height * (row + 1) - 1 - filled, 1, filled);
    }
  }
  context.fillStyle = colour("input");
  for (const x of marks) context.fillRect(x - 1, 0, 2, 3);
  context.fillStyle = colour("unknown");
  const drawn = (columns * (known - start)) / (end - start);
  if (drawn < columns - 4 && lanes.length)
    context.fillRect(drawn, 0, columns - drawn, canvas.height);
}

function Strip() {
  const [strip, canvas] = [useRef<HTMLDivElement>(null), useRef<HTMLCanvasElement>(null)];
  const width = useWidth(strip);
  useSignalEffect(() => {
    timelineSpan.value = { ...timelineSpan.peek(), columns: Math.max(width.value, 1) };
  });
  useSignalEffect(() => {
    void shownTheme.value;
    if (canvas.current && view.timeline.value) draw(canvas.current, view.timeline.value);
    else if (canvas.current) canvas.current.width = 0;
  });
  // Zoomed in, it keeps the present in sight.
  useSignalEffect(() => {
    const [now, first, last] = [cycle.value, start.peek(), end.peek()];
    if (isZoomed.peek() && (now < first || now > last + LEAST_SPAN)) look(last - first, now, 0.5);
  });
  const onWheel = (event: WheelEvent) => {
    const span = end.value - start.value;
    const share = event.offsetX / width.value;
    event.preventDefault();
    const about = start.value + (share + event.deltaX / width.value) * span;
    look(span * 2 ** (event.deltaY / 150), about, share);
  };
  return (
    <div ref={strip} class="strip" onWheel={onWheel}>
      <canvas ref={canvas} />
      <Handle />
    </div>
  );
}

function Handle() {
  const [first, last] = [start.value, end.value];
  const onKeyDown = (event: KeyboardEvent) => {
    const share = KEY_STEPS[event.key];
    if (!share) return;
    event.preventDefault();
    const step = Math.sign(share) * Math.max(Math.round(Math.abs(share) * (last - first)), 4);
    goTo(Math.min(Math.max(cycle.value + step, 0), newest.value));
  };
  return (
    <input
      type="range"
      aria-label="Cycle"
      aria-valuetext={`cycle ${grouped(cycle.value)}, at ${duration(cycle.value)}`}
      min={first}
      max={last}
      value={cycle.value}
      onInput={(event) => goTo(event.currentTarget.valueAsNumber)}
      onKeyDown={onKeyDown}
    />
  );
}
