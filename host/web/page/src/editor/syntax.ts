// Colours for assembly. It goes by the shape of a line alone: meaning is the assembler's job.
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";

const REGISTER = /^(zero|ra|[sgtf]p|t[0-6]|s(\d|1[01])|a[0-7]|x([12]?\d|3[01]))$/i;
const FLOAT_REGISTER = /^f([st](\d|1[01])|a[0-7]|[12]?\d|3[01])$/i;
const ROUNDING = /^(rne|rtz|rdn|rup|rmm|dyn)$/i;
// Elsewhere, `f1` is a label.
const FLOAT_MNEMONIC = /^(c\.)?f(?!ence)/i;

const language = StreamLanguage.define({
  startState: () => ({ inComment: false, head: "" }),
  token(stream, state) {
    if (stream.sol()) state.head = "";
    if (state.inComment || stream.match("/*")) {
      state.inComment = !stream.match(/^.*?\*\//);
      if (state.inComment) stream.skipToEnd();
      return "comment";
    }
    if (stream.eatSpace()) return null;
    if (stream.match(/^(#|\/\/).*/)) return "comment";
    if (stream.match(/^("(\\.|[^"\\])*"?|'(\\.|[^'\\])'?)/)) return "string";
    if (!state.head && stream.match(/^[\w.$]+:/)) return "labelName";
    if (stream.match(/^(\d+(\.\d*)?e[-+]\d+|\d[\w.]*)/i)) return "number";
    if (stream.match(/^[\w.$]+/)) {
      const word = stream.current();
      const isOfFloats =
        FLOAT_MNEMONIC.test(state.head) && (FLOAT_REGISTER.test(word) || ROUNDING.test(word));
      if (state.head) return isOfFloats || REGISTER.test(word) ? "atom" : null;
      state.head = word;
      return word.startsWith(".") ? "meta" : "keyword";
    }
    if (stream.next() === ";") state.head = "";
    return null;
  },
  languageData: { commentTokens: { line: "#" }, wordChars: ".$" },
});

const colours = HighlightStyle.define([
  { tag: tags.comment, class: "as-comment" },
  { tag: tags.string, class: "as-string" },
  { tag: tags.labelName, class: "as-label" },
  { tag: tags.number, class: "as-number" },
  { tag: tags.atom, class: "as-register" },
  { tag: tags.meta, class: "as-directive" },
  { tag: tags.keyword, class: "as-mnemonic" },
]);

export const assembly = [language, syntaxHighlighting(colours)];
