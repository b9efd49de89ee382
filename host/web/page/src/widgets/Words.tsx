// What Registers, Memory and Stack share: words that light up, and that can be edited.
import { type Signal, useSignal } from "@preact/signals";
import { type ComponentChildren, createContext } from "preact";
import { useContext, useLayoutEffect, useRef } from "preact/hooks";
import { formatted, hex, typedAs } from "../numbers";
import type { FloatRegister } from "../protocol";
import { deeds, isLegible, loaded, move, send, view } from "../state/machine";
import { wordsOf } from "../state/notices";
import { type Format, formats } from "../state/preferences";
import { IconButton } from "./Icon";
import { Prose } from "./Prose";

interface Chosen {
  name: string;
  /** A register's name, or an address. */
  target: string | number;
  value: number;
  /** In place of `value`, for a float register. */
  float?: Pick<FloatRegister, "text" | "bits" | "parts"> | undefined;
}

type Owner = keyof typeof formats;
const FORMATS: Format[] = ["auto", "hex", "signed", "unsigned", "text", "float"];
const ARROWS: Record<string, number> = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 };

const Choosing = createContext<{ format: Format; chosen?: Signal<Chosen | undefined> }>({
  format: "hex",
});

export function FormatChoice({ of }: { of: Owner }) {
  const choose = (format: string) => {
    formats[of].value = format as Format;
  };
  return (
    <select
      aria-label={`Show ${of.toLowerCase()} as`}
      value={formats[of].value}
      onChange={(event) => choose(event.currentTarget.value)}
    >
      {[...FORMATS, ...(of === "Memory" ? ["double"] : [])].map((format) => (
        <option key={format}>{format}</option>
      ))}
    </select>
  );
}

/** One stop for the Tab key. The arrow keys go from word to word. */
export function Words({ of, children }: { of: Owner; children: ComponentChildren }) {
  const chosen = useSignal<Chosen | undefined>(undefined);
  const [list, last] = [useRef<HTMLDivElement>(null), useRef<HTMLElement | null>(null)];
  const all = () => [
    ...(list.current?.querySelectorAll<HTMLElement>("[data-word]:not([hidden] *)") ?? []),
  ];
  const makeStop = (stop: HTMLElement | undefined) => {
    for (const word of all()) word.tabIndex = word === stop ? 0 : -1;
  };
  useLayoutEffect(() => makeStop(last.current?.isConnected ? last.current : all()[0]));
  const onKeyDown = (event: KeyboardEvent) => {
    const [words, step] = [all(), ARROWS[event.key]];
    if (!step) return;
    event.preventDefault();
    words[words.indexOf(event.target as HTMLElement) + step]?.focus();
  };
  const onFocusIn = ({ target }: FocusEvent) => {
    if (!all().includes(target as HTMLElement)) return;
    last.current = target as HTMLElement;
    makeStop(last.current);
  };
  const close = () => {
    chosen.value = undefined;
    last.current?.focus();
  };
  const format = formats[of].value;
  return (
    <Choosing.Provider value={{ format, chosen }}>
      <div ref={list} class="body" role="toolbar" aria-label="Words" {...{ onKeyDown, onFocusIn }}>
        {children}
      </div>
      {chosen.value && (
        <Inspector key={chosen.value} word={chosen.value} format={format} close={close} />
      )}
    </Choosing.Provider>
  );
}

/** Whether it differs from what it was before the last step, run or edit. */
function useHasChanged(value: number | string): boolean {
  const moment = isLegible.value ? `${view.clock.peek()?.cycle} ${deeds.peek()}` : "running";
  const seen = useRef({ run: loaded.peek(), moment, now: value, before: value }).current;
  if (seen.run !== loaded.peek())
    Object.assign(seen, { run: loaded.peek(), now: value, before: value });
  if (seen.moment !== moment && moment !== "running") seen.before = seen.now;
  if (moment !== "running") Object.assign(seen, { moment, now: value });
  return moment !== "running" && seen.before !== value;
}

/** With `digits` it is in hex, whatever the pane's format. */
export function Value(props: Chosen & { label?: string | null; digits?: number }) {
  const { name, target, value, label, float } = props;
  const { format, chosen } = useContext(Choosing);
  const hasChanged = useHasChanged(float?.bits ?? value);
  const word = props.digits ? hex(value, props.digits) : formatted(value, format);
  const shown = (format === "hex" ? float?.bits : float?.text) ?? word;
  const forms = float
    ? [float.bits, float.text]
    : [hex(value), value | 0, ...(label ? [label] : [])];
  const isZero = !(float ? Number(float.bits) : value);
  const isChosen = chosen?.value?.target === target;
  return (
    <button
      type="button"
      data-word
      tabIndex={-1}
      class={`value ${hasChanged ? "changed" : ""} ${isChosen ? "chosen" : ""} ${isZero ? "zero" : ""}`}
      aria-label={`${name}: ${shown}${hasChanged ? ", changed" : ""}`}
      title={forms.join(" = ")}
      onClick={() => chosen && Object.assign(chosen, { value: { name, target, value, float } })}
    >
      {shown}
    </button>
  );
}

function Inspector({ word, format, close }: { word: Chosen; format: Format; close: () => void }) {
  const [field, problem] = [useRef<HTMLInputElement>(null), useSignal("")];
  useLayoutEffect(() => {
    field.current?.focus();
    field.current?.select();
  }, []);
  const onSubmit = async (event: Event) => {
    event.preventDefault();
    try {
      const typed = field.current?.value ?? "";
      const text = word.float ? typed : typedAs(typed, format, word.value);
      deeds.value++;
      await send("write", { target: word.target, text });
      close();
    } catch (error) {
      problem.value = wordsOf(error);
    }
  };
  const findWriter = () => {
    close();
    move("writer", word.target);
  };
  return (
    <form
      class="inspector"
      onSubmit={onSubmit}
      onKeyDown={({ key }) => key === "Escape" && close()}
    >
      <label>
        <code>{word.name}</code>
        <input
          ref={field}
          defaultValue={word.float?.text ?? formatted(word.value, format)}
          spellcheck={false}
        />
      </label>
      {word.float && (
        <dl>
          {Object.entries({ bits: word.float.bits, ...word.float.parts }).map(([part, digits]) => (
            <div key={part}>
              <dt>{part}</dt>
              <dd>{digits}</dd>
            </div>
          ))}
        </dl>
      )}
      <button type="submit">Set</button>
      {word.target !== "pc" && (
        <button type="button" onClick={findWriter}>
          Who wrote this?
        </button>
      )}
      <IconButton name="close" label="Cancel" onClick={close} />
      {problem.value && (
        <p role="alert" class="wrong">
          <Prose text={problem.value} />
        </p>
      )}
    </form>
  );
}
