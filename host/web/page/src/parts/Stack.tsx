import { counted } from "../numbers";
import { view } from "../state/machine";
import { Pane } from "../widgets/Pane";
import { PlaceLink } from "../widgets/Prose";
import { FormatChoice, Words } from "../widgets/Words";
import { WordRow } from "./Memory";

export function Stack() {
  return (
    <Pane name="Stack" tools={<FormatChoice of="Stack" />}>
      <Frames />
    </Pane>
  );
}

function Frames() {
  const { frames = [], more = 0 } = view.stack.value ?? {};
  const sp = view.registers.value?.general.find(({ name }) => name === "sp")?.value ?? 0;
  const offset = (address: number) => `${address - sp}(sp)`;
  return (
    <Words of="Stack">
      {frames.map((frame, depth) => (
        <div key={frames.length + more - depth} class="frame">
          {frame.trap && <div class="frame-trap">The {frame.trap} came here:</div>}
          <div class="frame-name">
            <code>{frame.routine}</code> <PlaceLink place={frame.place} />
          </div>
          {frame.words.map((word) => (
            <WordRow key={word.address} word={word} name={offset(word.address)} />
          ))}
          {frame.more > 0 && <div class="word">and {counted(frame.more, "more word")}</div>}
        </div>
      ))}
      {more > 0 && <div class="frame">and {counted(more, "more frame")}</div>}
    </Words>
  );
}
