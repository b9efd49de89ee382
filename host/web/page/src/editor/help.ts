// Hover, completion and "go to definition", all answered by the service.
import { autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import { activateHover, EditorView, hoverTooltip, keymap } from "@codemirror/view";
import type { Hover, Requests } from "../protocol";
import { caughtUp, reveal } from "../state/reading";
import { ask } from "../state/service";
import { element, madeRows } from "./marks";
import { rangeOf, spotOf } from "./positions";

async function askNow<K extends "hover" | "define">(name: K, spot: Requests[K][0]) {
  await caughtUp();
  return ask(name, spot).catch(() => null);
}

/** A cursor at the end of a word still means that word. */
function atCursor({ state }: EditorView): number {
  return state.wordAt(state.selection.main.head)?.from ?? state.selection.main.head;
}

function sentence(text: string): HTMLElement {
  const pieces = text.split("`").map((piece, at) => (at % 2 ? element("code", "", piece) : piece));
  return element("p", "", ...pieces);
}

function card({ title, paragraphs, made, fields }: Hover): HTMLElement {
  const bits = fields.map(([name, digits]) =>
    element("div", "", element("code", "", digits), name),
  );
  return element(
    "div",
    "hover",
    element("code", "hover-title", title),
    ...paragraphs.map(sentence),
    ...(made.length ? [madeRows(made)] : []),
    ...(bits.length ? [element("div", "fields", ...bits)] : []),
  );
}

export function help(file: string) {
  const hover = hoverTooltip(
    async ({ state: { doc } }, offset) => {
      const spot = spotOf(doc, offset);
      const found = await askNow("hover", { file, ...spot });
      if (!found) return null;
      const { from, to } = rangeOf(doc, { ...found, line: spot.line });
      return { pos: from, end: to, create: () => ({ dom: card(found) }) };
    },
    { hideOnChange: true },
  );

  async function complete(context: CompletionContext) {
    const word = context.matchBefore(/[A-Za-z_.$][\w.$]*/);
    if (!word && !context.explicit) return null;
    const { from, text } = context.state.doc.lineAt(context.pos);
    const before = text.slice(0, context.pos - from);
    const found = await ask("complete", { file, before }).catch(() => []);
    const options = found.map(({ label, detail, info }) => ({
      label,
      detail,
      info: () => (info ? sentence(info) : null),
    }));
    return { from: word?.from ?? context.pos, options, validFor: /^[\w.$]*$/ };
  }

  function define(view: EditorView, offset: number): boolean {
    const spot = { file, ...spotOf(view.state.doc, offset) };
    void askNow("define", spot).then((place) => place && reveal(place, true));
    return true;
  }

  function explain(view: EditorView): boolean {
    activateHover(view, atCursor(view), 1, { until: (change) => Boolean(change.selection) });
    return true;
  }

  return [
    hover,
    autocompletion({ override: [complete], icons: false, defaultKeymap: false }),
    keymap.of([
      { key: "F12", run: (view) => define(view, atCursor(view)) },
      { key: "F1", run: explain },
    ]),
    EditorView.domEventHandlers({
      mousedown(event, view) {
        const offset = event.ctrlKey || event.metaKey ? view.posAtCoords(event) : null;
        return offset !== null && define(view, offset);
      },
    }),
  ];
}
