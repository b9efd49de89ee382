// The float registers. Most programs use few, so the others are folded away.
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { FloatRegister } from "../protocol";
import { flip } from "../widgets/Pane";
import { Value } from "../widgets/Words";

/** `children` are the unit's CSRs. A program with no floats has all this last, and folded. */
export function Floats({
  registers,
  children,
}: {
  registers: FloatRegister[];
  children: ComponentChildren;
}) {
  const showsAll = useSignal(false);
  const isAnyUsed = registers.some(({ isUsed }) => isUsed);
  const [more, fewer] = isAnyUsed
    ? ["Show all float registers", "Show only those in use"]
    : ["Show the float registers", "Hide the float registers"];
  return (
    <div class={isAnyUsed ? "floats" : "floats last"}>
      {registers.map(({ name, kind, isUsed, ...float }, number) => (
        <div key={name} class="register float" hidden={!(isUsed || showsAll.value)}>
          <span title={`f${number}`}>{name}</span>
          <Value name={name} target={name} value={0} float={float} />
          <span class="meaning">{kind}</span>
        </div>
      ))}
      {(isAnyUsed || showsAll.value) && children}
      <button
        type="button"
        data-word
        tabIndex={-1}
        class="link more"
        onClick={() => flip(showsAll)}
      >
        {showsAll.value ? fewer : more}
      </button>
    </div>
  );
}
