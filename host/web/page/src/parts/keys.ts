// From the browser's keyboard to the machine's.
import type { KeyStroke } from "../protocol";

const NAMED: Record<string, string> = {
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowLeft: "left",
  ArrowRight: "right",
  " ": "space",
  Enter: "enter",
  Backspace: "backspace",
};
const CAN_BE_HELD = ["up", "down", "left", "right", "space"];

export function keyOf(event: KeyboardEvent): string | undefined {
  const isShortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  if (isShortcut) return undefined;
  return NAMED[event.key] ?? (/^[!-~]$/.test(event.key) ? event.key : undefined);
}

export type Keyboard = ReturnType<typeof makeKeyboard>;

export function makeKeyboard(send: (stroke: KeyStroke) => void) {
  const held = new Set<string>();
  function down(key: string): void {
    const canBeHeld = CAN_BE_HELD.includes(key);
    if (canBeHeld) held.add(key);
    send({ stroke: canBeHeld ? "hold" : "press", key });
  }
  function up(key: string | undefined): void {
    if (key && held.delete(key)) send({ stroke: "release", key });
  }
  function releaseAll(): void {
    for (const key of held) up(key);
  }
  // Not by `keyOf`: a key comes up even if Ctrl has gone down since.
  return { down, up, releaseAll, onKeyUp: (event: KeyboardEvent) => up(NAMED[event.key]) };
}

/** The screen, or the terminal on a machine that has none. */
export function focusKeyboard(): void {
  const part = document.querySelector<HTMLElement>(".glass, .terminal .transcript");
  part?.focus({ preventScroll: true });
}
