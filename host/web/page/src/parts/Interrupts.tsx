// The way from each device to the handler, as a wire with a switch at each gate.
import { counted } from "../numbers";
import type { Source, View } from "../protocol";
import { tell, view } from "../state/machine";
import { Pane } from "../widgets/Pane";
import { Prose } from "../widgets/Prose";

const [LEFT, DEVICE, PLIC] = [78, 104, 154];
// From mie to the handler. The PLIC needs room before them.
const [USUAL, AFTER_PLIC] = [
  [166, 216, 242, 306, 356],
  [204, 242, 264, 328, 372],
] as const;
const [TOP, ROW, GAP] = [32, 32, 22];

export function Interrupts() {
  return (
    <Pane name="Interrupts" tools={<Buttons />}>
      <Contents />
    </Pane>
  );
}

function Contents() {
  const shown = view.interrupts.value;
  if (!shown) return <p class="empty">The gates show here once the program assembles.</p>;
  const { sources, situation } = shown;
  if (!sources.length) return <p class="empty">{situation.join(" ")}</p>;
  return (
    <div class="body" tabIndex={0}>
      <Diagram {...shown} />
      {situation.map((words) => (
        <p key={words} class="situation">
          <Prose text={words} />
        </p>
      ))}
      {[...sources].sort(byInterest).map((source) => (
        <Prospect key={source.name} {...source} />
      ))}
    </div>
  );
}

/** The sources that the program has enabled come first, since the rest may be out of sight. */
const byInterest = (a: Source, b: Source) => Number(b.gates.mie) - Number(a.gates.mie);

function Prospect({ name, hasPlic, verdict, shut, taken }: Source) {
  const [advice] = Object.values(shut);
  return (
    <p class="prospect">
      <b>{hasPlic ? `${name}, from the UART` : name}</b>{" "}
      <span class="faint">(taken {counted(taken, "time")})</span> <Prose text={verdict} />
      {advice && <Prose text={`; ${advice}`} />}
    </p>
  );
}

function Buttons() {
  if (view.interrupts.value?.sources.length === 0) return null;
  return (
    <>
      <span>Interrupt now</span>
      {view.interrupts.value?.sources.map(({ name }) => (
        <button
          key={name}
          type="button"
          aria-label={`Interrupt now: ${name}`}
          onClick={() => tell("interrupt", { source: name })}
        >
          {name}
        </button>
      ))}
    </>
  );
}

function Wire({ path, isLive }: { path: string; isLive: boolean }) {
  return <path class={`wire ${isLive ? "live" : ""}`} d={path} />;
}

function Switch({ x, y, isOpen }: { x: number; y: number; isOpen: boolean }) {
  return (
    <g class={`gate ${isOpen ? "" : "shut"}`}>
      <rect x={x - 6} y={y - 9} width={GAP + 12} height={18} rx={9} />
      <text x={x + GAP / 2} y={y + 3.5}>
        {isOpen ? "open" : "shut"}
      </text>
    </g>
  );
}

function Diagram({ sources, isUser, names }: View["interrupts"]) {
  const hasPlic = sources.some((source) => source.hasPlic);
  const [MIE, JOIN, MSTATUS, MTVEC, HANDLER] = hasPlic ? AFTER_PLIC : USUAL;
  const middle = TOP + (ROW * (sources.length - 1)) / 2;
  const passes = ({ gates }: Source) => gates.pending && gates.device && gates.plic && gates.mie;
  const { mstatus = false, mtvec = false } = sources[0]?.gates ?? {};
  const [isAsked, served] = [sources.some(passes), sources.find(({ isServed }) => isServed)];
  const handler = (served ?? sources.find(({ gates }) => gates.mie) ?? sources[0])?.handler ?? "";
  const shut = sources.flatMap(({ name, gates }) =>
    (["device", "plic", "mie"] as const)
      .filter((gate) => !gates[gate])
      .map((gate) => `${name} ${gate === "mie" ? names.mie : gate}`),
  );
  shut.push(...(mstatus ? [] : names.mstatus.split(".", 1)), ...(mtvec ? [] : [names.mtvec]));
  const headings = {
    device: DEVICE,
    ...(hasPlic && { PLIC }),
    [names.mie]: MIE,
    [names.mstatus]: MSTATUS,
    [names.mtvec]: MTVEC,
  };
  return (
    <svg
      class="diagram"
      viewBox={`0 0 ${HANDLER + 84} ${TOP + ROW * (sources.length - 0.5)}`}
      role="img"
      aria-label={`The way to the handler. Gates that are shut: ${shut.join(", ") || "none"}.`}
    >
      {Object.entries(headings).map(([name, x]) => (
        <text key={name} class="faint" x={x + GAP / 2} y={12}>
          {name}
        </text>
      ))}
      <Wire path={`M${JOIN} ${middle}H${MSTATUS}`} isLive={isAsked} />
      <Wire path={`M${MSTATUS} ${middle}H${MTVEC}`} isLive={isAsked && mstatus} />
      <Wire path={`M${MTVEC} ${middle}H${HANDLER}`} isLive={isAsked && mstatus && mtvec} />
      {sources.map((source, row) => {
        const [y, { pending, device, plic, mie }] = [TOP + ROW * row, source.gates];
        return (
          <g key={source.name}>
            <Wire path={`M${LEFT} ${y}H${DEVICE}`} isLive={pending} />
            <Wire
              path={`M${DEVICE} ${y}H${source.hasPlic ? PLIC : MIE}`}
              isLive={pending && device}
            />
            {source.hasPlic && (
              <Wire path={`M${PLIC} ${y}H${MIE}`} isLive={pending && device && plic} />
            )}
            <Wire path={`M${MIE} ${y}H${JOIN}V${middle}`} isLive={passes(source)} />
            <g class={`box ${pending ? "live" : ""}`}>
              <rect x={1} y={y - 13} width={LEFT} height={26} rx={5} />
              <text x={LEFT / 2} y={pending ? y - 1 : y + 4}>
                {source.hasPlic ? "UART" : source.name}
              </text>
              <text class="small" x={LEFT / 2} y={y + 9}>
                {pending && "pending"}
              </text>
            </g>
            <Switch x={DEVICE} y={y} isOpen={device} />
            {source.hasPlic && <Switch x={PLIC} y={y} isOpen={plic} />}
            <Switch x={MIE} y={y} isOpen={mie} />
          </g>
        );
      })}
      <Switch x={MSTATUS} y={middle} isOpen={mstatus} />
      {isUser && (
        <text class="small" x={MSTATUS + GAP / 2} y={middle + 21}>
          user mode
        </text>
      )}
      <Switch x={MTVEC} y={middle} isOpen={mtvec} />
      <g class={`box ${served ? "live" : ""}`}>
        <rect x={HANDLER} y={middle - 17} width={83} height={34} rx={5} />
        <text x={HANDLER + 41} y={middle - 2}>
          {served ? "in handler" : "handler"}
        </text>
        <text class="small" x={HANDLER + 41} y={middle + 10}>
          {handler.slice(0, 16)}
        </text>
      </g>
    </svg>
  );
}
