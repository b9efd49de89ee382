// The machine's picture, which takes keys. The VS Code extension shows it too, so neither it nor
// what it imports may use the page's state.
import { type ReadonlySignal, type Signal, useSignalEffect } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import type { Picture } from "../protocol";
import { useWidth } from "../widgets/useWidth";
import { type Keyboard, keyOf } from "./keys";
import { paint, paintBitmap } from "./painting";

interface Props {
  picture: ReadonlySignal<Picture | undefined>;
  palette: string[];
  /** Below a bitmap. */
  showsText: boolean;
  keyboard: Keyboard;
  hasFocus: Signal<boolean>;
  isPoster?: boolean;
  /** Sees each key first, and keeps it from the machine by answering true. */
  claimsKey?: (event: KeyboardEvent) => boolean;
  onClick?: (event: MouseEvent) => void;
  onDblClick?: (event: MouseEvent) => void;
  /** Laid over the picture. */
  children?: ComponentChildren;
}

/** With a bitmap, its pixels take the place of the cells. */
export function gridOf(picture: Picture | undefined): { columns: number; rows: number } {
  return {
    columns: picture?.bitmap?.width ?? picture?.columns ?? 40,
    rows: picture?.bitmap?.height ?? picture?.rows ?? 25,
  };
}

export function Display(props: Props) {
  const { picture, palette, showsText, keyboard, hasFocus, onClick, onDblClick } = props;
  const [glass, canvas] = [useRef<HTMLDivElement>(null), useRef<HTMLCanvasElement>(null)];
  const width = useWidth(glass);
  useSignalEffect(() => {
    const shown = picture.value;
    if (!canvas.current) return;
    if (shown?.bitmap) paintBitmap(canvas.current, shown.bitmap, width.value);
    else if (shown) paint(canvas.current, shown, palette, width.value);
    else canvas.current.width = 0;
  });
  const events = {
    onKeyDown(event: KeyboardEvent) {
      const [key, isClaimed] = [keyOf(event), props.claimsKey?.(event)];
      if (!key) return;
      event.preventDefault();
      if (!isClaimed && !event.repeat) keyboard.down(key);
    },
    onKeyUp: keyboard.onKeyUp,
    onFocus() {
      hasFocus.value = true;
    },
    onBlur() {
      hasFocus.value = false;
      keyboard.releaseAll();
    },
    onClick,
    onDblClick,
  };
  const { columns, rows } = gridOf(picture.value);
  return (
    <>
      <div
        class={`bezel ${showsText ? "with-text" : ""}`}
        style={{ "--columns": columns, "--rows": rows }}
      >
        <div class="tube">
          <div
            ref={glass}
            class="glass"
            role="application"
            aria-label="The machine's display and keyboard"
            aria-describedby="screen-text"
            tabIndex={0}
            {...events}
          >
            <canvas ref={canvas} class={props.isPoster ? "poster" : ""} />
          </div>
          {props.children}
        </div>
        {showsText && <TextBelow picture={picture} palette={palette} />}
      </div>
      <pre id="screen-text" class="unseen">
        {picture.value?.text}
      </pre>
    </>
  );
}

function TextBelow({ picture, palette }: Pick<Props, "picture" | "palette">) {
  const [tube, canvas] = [useRef<HTMLDivElement>(null), useRef<HTMLCanvasElement>(null)];
  const width = useWidth(tube);
  useSignalEffect(() => {
    if (canvas.current && picture.value) paint(canvas.current, picture.value, palette, width.value);
  });
  const shape = { "--columns": picture.value?.columns, "--rows": picture.value?.rows };
  return (
    <div ref={tube} class="tube below" style={shape}>
      <canvas ref={canvas} />
    </div>
  );
}
