// What passes between the debug adapter, the extension and its panel.
import type { KeyStroke, Picture, Status, Stretch } from "../../web/page/src/protocol";

export type RunStatus = Pick<Status, "state" | "words" | "usesScreen" | "takesKeys">;

/** An event, or the answer to a request. */
export type OwnMessage =
  | { name: "tick32/status"; body: RunStatus }
  | { name: "tick32/screen"; body: Picture }
  | { name: "tick32/sound"; body: Stretch }
  | { name: "tick32/watchScreen"; body: { palette: string[] } };

export interface ToPanel {
  palette?: string[];
  picture?: Picture | null;
  sound?: Stretch;
  status?: RunStatus | "ended";
  isMuted?: boolean;
}

export type FromPanel = "loaded" | "heard" | { key: KeyStroke } | { isMuted: boolean };
