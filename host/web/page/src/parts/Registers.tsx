import { hex } from "../numbers";
import type { Region, Register } from "../protocol";
import { tell, view } from "../state/machine";
import { Pane } from "../widgets/Pane";
import { FormatChoice, Value, Words } from "../widgets/Words";
import { Floats } from "./Floats";

export function Registers() {
  return (
    <Pane name="Registers" tools={<Tools />}>
      <Table />
    </Pane>
  );
}

function Tools() {
  const mode = view.registers.value?.mode;
  return (
    <>
      {mode && <small class={`chip ${mode}-mode`}>{mode} mode</small>}
      <FormatChoice of="Registers" />
    </>
  );
}

function Table() {
  const {
    general = [],
    csrs = [],
    floats = [],
    floatCsrs = [],
    regions,
  } = view.registers.value ?? {};
  const pc = general.find(({ name }) => name === "pc");
  if (!pc) return <p class="empty">The registers show here once the program assembles.</p>;
  return (
    <Words of="Registers">
      {floats.length > 0 && (
        <Floats registers={floats}>
          {floatCsrs.map((register) => (
            <Special key={register.name} {...register} />
          ))}
        </Floats>
      )}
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
      {regions && <Regions regions={regions} />}
    </Words>
  );
}

/** pc, or a CSR with its fields. */
function Special({ name, value, label, digits = 8, bits = [] }: Register) {
  const flip = (mask: number) => tell("write", { target: name, text: hex((value ^ mask) >>> 0) });
  return (
    <div class={`register special ${name}`}>
      <span>{name}</span>
      <Value name={name} target={name} value={value} digits={digits} />
      <span class="meaning">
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
        {label}
      </span>
    </div>
  );
}

/** The PMP entries that are on. The first that holds an address decides. */
function Regions({ regions }: { regions: Region[] }) {
  return (
    <div class="regions">
      {!regions.length && (
        <div class="register special" title="So user mode may touch nothing">
          <span>PMP</span>
          <span class="meaning">no entry is on</span>
        </div>
      )}
      {regions.map(({ number, start, last, label, rights, isLocked }) => (
        <div key={number} class="register special">
          <span>PMP {number}</span>
          <span class="meaning">
            <b>
              {[..."rwx"].map((right) => (rights.includes(right) ? right : "-"))} {hex(start)}-
              {hex(last)}
            </b>
            {[isLocked && "locked", label && `from ${label}`].filter(Boolean).join(", ")}
          </span>
        </div>
      ))}
    </div>
  );
}
