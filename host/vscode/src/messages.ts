// What passes between the debug adapter, the extension and its panel.
import type { DebugSessionCustomEvent } from "vscode";
import type { KeyStroke, Picture, Status, Stretch } from "../../web/page/src/protocol";

export type RunStatus = Pick<Status, "state" | "words" | "usesScreen" | "takesKeys">;

export interface ToPanel {
  palette?: string[];
  picture?: Picture;
  sound?: Stretch;
  /** Null when the session has ended. */
  status?: RunStatus | null;
  isMuted?: boolean;
}

export type FromPanel = { isReady: true } | { key: KeyStroke } | { isMuted: boolean };

export function statusIn({ event, body }: DebugSessionCustomEvent): RunStatus | undefined {
  return event === "tick32/status" ? body : undefined;
}
