import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Requests } from "../protocol";
import { complain } from "../state/notices";
import { ask } from "../state/service";
import { Dialog } from "../widgets/Dialog";
import { Prose } from "../widgets/Prose";

export function ReferenceDialog() {
  const [tables, sought] = [useSignal<Requests["reference"][1] | null>(null), useSignal("")];
  useEffect(() => {
    ask("reference", {}).then((found) => Object.assign(tables, { value: found }), complain);
  }, []);
  const words = sought.value.toLowerCase().split(/\s+/);
  const fits = (text: string) => words.every((word) => text.toLowerCase().includes(word));
  const found = Object.entries(tables.value ?? {})
    .map(([title, rows]) => ({ title, rows: rows.filter((row) => fits(`${title} ${row}`)) }))
    .filter(({ rows }) => rows.length);
  return (
    <Dialog title="Reference" isWide>
      <input
        aria-label="Look up"
        placeholder="Look up a word, such as jump, ecall or timer"
        onInput={(event) => Object.assign(sought, { value: event.currentTarget.value })}
      />
      <div class="reference" tabIndex={0}>
        {!found.length && <p class="empty">{tables.value ? "Nothing fits." : "Loading."}</p>}
        {found.map(({ title, rows }) => (
          <div key={title}>
            <h3>{title}</h3>
            <dl>
              {rows.map(([name, meaning]) => (
                <div key={name}>
                  <dt>{name}</dt>
                  <dd>
                    <Prose text={meaning} />
                  </dd>
                </div>
              ))}
            </dl>
          </div>
        ))}
      </div>
    </Dialog>
  );
}
