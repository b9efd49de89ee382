// The service counts lines and code points. The editor counts UTF-16 units from the start.
import type { Text } from "@codemirror/state";
import type { Place } from "../protocol";

export function lineAt(doc: Text, number: number) {
  return doc.line(Math.min(Math.max(number, 1), doc.lines));
}

export function rangeOf(doc: Text, { line, column, width = 0 }: Omit<Place, "file">) {
  const { from, to, text } = lineAt(doc, line);
  if (!column) return { from: to - text.trimStart().length, to };
  const units = (points: number) => [...text].slice(0, points).join("").length;
  return { from: from + units(column - 1), to: from + units(column - 1 + width) };
}

export function spotOf(doc: Text, offset: number) {
  const { number, from, text } = doc.lineAt(offset);
  return { line: number, column: [...text.slice(0, offset - from)].length + 1 };
}
