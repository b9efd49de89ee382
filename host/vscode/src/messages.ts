// What passes between the debug adapter, the extension and its panel.
import type { KeyStroke, Picture, Status, Stretch } from "../../web/page/src/protocol";

export type RunStatus = Pick<Status, "state" | "words" | "usesScreen" | "takesKeys">;

export type OwnEvent =
  | { event: "tick32/status"; body: RunStatus }
  | { event: "tick32/screen"; body: Picture }
  | { event: "tick32/sound"; body: Stretch };

export interface ToPanel {
  palette?: string[];
  picture?: Picture;
  sound?: Stretch;
  status?: RunStatus | "ended";
  isMuted?: boolean;
}

export type FromPanel = "loaded" | "heard" | { key: KeyStroke } | { isMuted: boolean };
