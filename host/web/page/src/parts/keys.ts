// From the browser's keyboard to the machine's.
import { tell } from "../state/machine";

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
const held = new Set<string>();

export function keyOf(event: KeyboardEvent): string | undefined {
  const isShortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  if (isShortcut) return undefined;
  return NAMED[event.key] ?? (/^[!-~]$/.test(event.key) ? event.key : undefined);
}

export function keyDown(key: string): void {
  const canBeHeld = CAN_BE_HELD.includes(key);
  if (canBeHeld) held.add(key);
  tell("key", { stroke: canBeHeld ? "hold" : "press", key });
}

export function keyUp(key: string | undefined): void {
  if (key && held.delete(key)) tell("key", { stroke: "release", key });
}

export function releaseAll(): void {
  for (const key of held) keyUp(key);
}

/** The screen, or the terminal on a machine that has none. */
export function focusKeyboard(): void {
  const part = document.querySelector<HTMLElement>(".glass, .terminal .transcript");
  part?.focus({ preventScroll: true });
}
