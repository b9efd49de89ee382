import { CONTROLS, MUTE_KEY } from "../parts/Controls";
import { catalog } from "../state/site";
import { Dialog, openDialog } from "../widgets/Dialog";
import { ReferenceDialog } from "./Reference";

const OTHER_KEYS = [
  [MUTE_KEY, "Mute: turn the sound off or on"],
  ["F9", "Set or clear a breakpoint. Or click a line's number"],
  ["F1", "Explain the word at the cursor. Or point at it"],
  ["F12", "Go to a name's definition. Or Ctrl-click it"],
  ["Tab", "Take the completion that is offered, or indent"],
  ["Escape, then Tab", "Leave the editor"],
  ["Shift+arrows", "Choose a cell of the paused screen"],
];

export function HelpDialog() {
  const controls = CONTROLS.map(({ key, label, about }) => [
    key,
    `${label}: ${about.replace(/^./, (first) => first.toLowerCase())}`,
  ]);
  return (
    <Dialog title="Help" isWide>
      <div class="groups" tabIndex={0}>
        <div>
          <button type="button" class="primary" onClick={() => openDialog(<ReferenceDialog />)}>
            Look up instructions, services and devices
          </button>
          <h3>Things to try</h3>
          <p>
            Run a program, pause it, and drag the timeline back. Everything follows, the screen too.
          </p>
          <p>
            Click a cell of the paused screen, a register or a word of memory. You can change it, or
            go back to the instruction that wrote it.
          </p>
          <p>
            Point at an instruction to learn what it does. Point at <code>ecall</code> for the
            services.
          </p>
          <p>Find bugs tries your interrupts at every awkward moment, and shows what goes wrong.</p>
          <p>Your edits are saved as you type.</p>
          <p class="faint">Tick32 {catalog.version}</p>
        </div>
        <div class="keys">
          <h3>Keys</h3>
          <dl>
            {[...controls, ["Ctrl+Enter", "Run, too"], ...OTHER_KEYS].map(([key, about]) => (
              <div key={key}>
                <dt>{key}</dt>
                <dd>{about}</dd>
              </div>
            ))}
          </dl>
        </div>
      </div>
    </Dialog>
  );
}
