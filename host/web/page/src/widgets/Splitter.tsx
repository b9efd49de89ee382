import { editorWidening } from "../state/preferences";

const MOST = 40; // rem, either way
const KEY_STEPS: Record<string, number> = { ArrowLeft: -2, ArrowRight: 2 };

function widenTo(rem: number): void {
  editorWidening.value = Math.min(Math.max(rem, -MOST), MOST);
}

function onPointerDown(down: PointerEvent): void {
  const bar = down.currentTarget as HTMLElement;
  const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
  const before = editorWidening.value;
  down.preventDefault();
  bar.setPointerCapture(down.pointerId);
  bar.onpointermove = ({ clientX }) => widenTo(before + (clientX - down.clientX) / rem);
  bar.onlostpointercapture = () => {
    bar.onpointermove = null;
  };
}

/** The gap between the editor and the machine, which can be dragged. */
export function Splitter() {
  return (
    <hr
      class="splitter"
      aria-label="Width of the editor"
      aria-orientation="vertical"
      aria-valuemin={-MOST}
      aria-valuemax={MOST}
      aria-valuenow={Math.round(editorWidening.value)}
      tabIndex={0}
      onPointerDown={onPointerDown}
      onDblClick={() => widenTo(0)}
      onKeyDown={({ key }) => widenTo(editorWidening.value + (KEY_STEPS[key] ?? 0))}
    />
  );
}
