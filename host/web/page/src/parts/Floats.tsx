// The float registers. Most programs use few, so the others are folded away.
import { useSignal } from "@preact/signals";
import type { FloatRegister } from "../protocol";
import { flip } from "../widgets/Pane";
import { Value } from "../widgets/Words";

export function Floats({ registers }: { registers: FloatRegister[] }) {
  const showsAll = useSignal(false);
  return (
    <>
      {registers.map(({ name, text, bits, parts, isUsed }, number) => (
        <div key={name} class="register float" hidden={!(isUsed || showsAll.value)}>
          <span title={`f${number}`}>{name}</span>
          <Value name={name} target={name} value={0} float={{ text, bits, parts }} />
          <span class="meaning">{bits}</span>
        </div>
      ))}
      <button
        type="button"
        data-word
        tabIndex={-1}
        class="link more"
        onClick={() => flip(showsAll)}
      >
        {showsAll.value ? "Show only the float registers in use" : "Show all float registers"}
      </button>
    </>
  );
}
