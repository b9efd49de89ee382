// Breakpoints in the margin. They move with their lines as the text is edited.
import { type EditorState, RangeSet, StateEffect, StateField, type Text } from "@codemirror/state";
import { type EditorView, GutterMarker, gutter, keymap, lineNumbers } from "@codemirror/view";

const dot = new (class extends GutterMarker {
  override elementClass = "has-breakpoint";
})();

export const setBreakpoints = StateEffect.define<number[]>();

function dotsAt(doc: Text, lines: number[]) {
  const there = lines.filter((line) => line >= 1 && line <= doc.lines);
  return RangeSet.of(
    there.map((line) => dot.range(doc.line(line).from)),
    true,
  );
}

const field = StateField.define<number[]>({
  create: () => [],
  update(lines, { effects, changes, startState: { doc }, newDoc }) {
    const set = effects.find((effect) => effect.is(setBreakpoints));
    if (set) return set.value;
    if (changes.empty) return lines;
    const moved = lines
      .filter((line) => line >= 1 && line <= doc.lines)
      .map((line) => newDoc.lineAt(changes.mapPos(doc.line(line).from, 1)).number);
    return [...new Set(moved)];
  },
});

export const breakpointsIn = (state: EditorState) => state.field(field);

function toggle(view: EditorView, offset: number): boolean {
  const [lines, { number }] = [breakpointsIn(view.state), view.state.doc.lineAt(offset)];
  const others = lines.filter((line) => line !== number);
  view.dispatch({
    effects: setBreakpoints.of(others.length < lines.length ? others : [...lines, number]),
  });
  return true;
}

const domEventHandlers = {
  mousedown: (view: EditorView, line: { from: number }) => toggle(view, line.from),
};

export const breakpoints = [
  field,
  gutter({
    class: "breakpoints",
    renderEmptyElements: true,
    markers: ({ state }) => dotsAt(state.doc, breakpointsIn(state)),
    domEventHandlers,
  }),
  lineNumbers({ domEventHandlers }),
  keymap.of([{ key: "F9", run: (view) => toggle(view, view.state.selection.main.head) }]),
];
