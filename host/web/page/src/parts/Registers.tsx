import { hex } from "../numbers";
import type { Register } from "../protocol";
import { tell, view } from "../state/machine";
import { Pane } from "../widgets/Pane";
import { FormatChoice, Value, Words } from "../widgets/Words";

export function Registers() {
  return (
    <Pane name="Registers" tools={<FormatChoice of="Registers" />}>
      <Table />
    </Pane>
  );
}

function Table() {
  const { general = [], csrs = [] } = view.registers.value ?? {};
  const pc = general.find(({ name }) => name === "pc");
  if (!pc) return <p class="empty">The registers show here once the program assembles.</p>;
  return (
    <Words of="Registers">
      <div class="register-grid">
        {general
          .filter((register) => register !== pc)
          .map((register, number) => (
            <div key={register.name} class="register">
              <span title={`x${number}`}>{register.name}</span>
              <Value {...register} target={register.name} />
            </div>
          ))}
      </div>
      {[pc, ...csrs].map((register) => (
        <Special key={register.name} {...register} />
      ))}
    </Words>
  );
}

/** pc, or a CSR with its fields. */
function Special({ name, value, label, bits = [] }: Register) {
  const flip = (mask: number) => tell("write", { target: name, text: hex((value ^ mask) >>> 0) });
  return (
    <div class={`register special ${name}`}>
      <span>{name}</span>
      <Value name={name} target={name} value={value} digits={bits.length ? 4 : 8} />
      <span class="meaning">
        {bits.length ? null : label}
        {bits.map((bit) => (
          <button
            key={bit.name}
            type="button"
            data-word
            tabIndex={-1}
            class="bit"
            aria-label={`${bit.name} bit of ${name}`}
            aria-pressed={Boolean(value & bit.mask)}
            onClick={() => flip(bit.mask)}
          >
            {bit.name}
          </button>
        ))}
      </span>
    </div>
  );
}
