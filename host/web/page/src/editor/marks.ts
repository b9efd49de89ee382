// What the machine adds to the source: the current line, the listing, and cycles.
import { RangeSet, type RangeValue, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutter, WidgetType } from "@codemirror/view";
import { counted, grouped } from "../numbers";
import type { Listing, Made } from "../protocol";
import { lineAt } from "./positions";

export function element(tag: string, className: string, ...children: (Node | string)[]) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export function madeRows(rows: Made[]): HTMLElement {
  const cells = rows.flatMap(({ address, bytes, text, cycles }) => [
    element("span", "", address.toString(16)),
    element("span", "", bytes),
    element("span", "made-text", text),
    element("span", "", cycles && `${cycles} cycle${cycles === "1" ? "" : "s"}`),
  ]);
  return element("div", "made", ...cells);
}

/** Marks that stay with their text until they are set anew. */
function layer<T extends RangeValue>() {
  const set = StateEffect.define<RangeSet<T>>();
  const field = StateField.define<RangeSet<T>>({
    create: () => RangeSet.empty,
    update: (marks, { effects, changes }) =>
      effects.find((effect) => effect.is(set))?.value ?? marks.map(changes),
  });
  return { set, field };
}

class Widget extends WidgetType {
  constructor(
    private readonly key: string,
    readonly toDOM: () => HTMLElement,
  ) {
    super();
  }
  override eq(other: Widget) {
    return other.key === this.key;
  }
}

class Figure extends GutterMarker {
  constructor(
    private readonly text: string,
    private readonly title: string,
    private readonly heat = 0,
  ) {
    super();
  }
  override eq(other: Figure) {
    return other.title === this.title && other.heat === this.heat;
  }
  override toDOM() {
    const figure = element("div", "figure", this.text);
    figure.title = this.title;
    figure.style.setProperty("--heat", `${100 * this.heat}%`);
    return figure;
  }
}

const [current, listing] = [layer<Decoration>(), layer<Decoration>()];
const [costs, spent] = [layer<GutterMarker>(), layer<GutterMarker>()];

export const marks = [
  ...[current, listing].map(({ field }) => [field, EditorView.decorations.from(field)]),
  ...[costs, spent].map(({ field }) => [
    field,
    gutter({ class: "figures", markers: ({ state }) => state.field(field) }),
  ]),
];

/** `remark` goes at the end of the line. */
export function markCurrent(doc: Text, line: number | undefined, remark: string) {
  if (!line) return current.set.of(Decoration.none);
  const { from, to } = lineAt(doc, line);
  const attributes = { class: "current-line", "aria-current": "step" };
  const widget = new Widget(remark, () => element("span", "remark", remark));
  const ending = remark ? [Decoration.widget({ widget, side: 1 }).range(to)] : [];
  return current.set.of(Decoration.set([Decoration.line({ attributes }).range(from), ...ending]));
}

function byLine<T>(doc: Text, table: Record<number, T>) {
  const there = Object.entries(table).filter(([line]) => Number(line) <= doc.lines);
  return there.map(([line, value]) => [lineAt(doc, Number(line)), value] as const);
}

export function markListing(doc: Text, made: Listing["made"]) {
  const blocks = byLine(doc, made).map(([{ to }, rows]) => {
    const widget = new Widget(JSON.stringify(rows), () => madeRows(rows));
    return Decoration.widget({ widget, block: true, side: 2 }).range(to);
  });
  return listing.set.of(Decoration.set(blocks));
}

export function markCosts(doc: Text, table: Listing["costs"]) {
  const figures = byLine(doc, table).map(([{ from }, cost]) =>
    new Figure(cost, `Cycles each time it runs: ${cost.replace("/", " or ")}`).range(from),
  );
  return costs.set.of(RangeSet.of(figures));
}

export function markSpent(doc: Text, table: Record<number, [number, number]>) {
  const most = Object.values(table).reduce((so, [cycles]) => Math.max(so, cycles), 1);
  const figures = byLine(doc, table).map(([{ from }, [cycles, runs]]) => {
    const title = `${counted(cycles, "cycle")} in all, in ${counted(runs, "run")}`;
    return new Figure(grouped(cycles), title, cycles / most).range(from);
  });
  return spent.set.of(RangeSet.of(figures));
}
