// Colours for assembly. It goes by the shape of a line alone: meaning is the assembler's job.
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";

const REGISTER = /^(zero|ra|[sgtf]p|t[0-6]|s(\d|1[01])|a[0-7]|x([12]?\d|3[01]))$/i;

const language = StreamLanguage.define({
  startState: () => ({ inComment: false, hasHead: false }),
  token(stream, state) {
    if (stream.sol()) state.hasHead = false;
    if (state.inComment || stream.match("/*")) {
      state.inComment = !stream.match(/^.*?\*\//);
      if (state.inComment) stream.skipToEnd();
      return "comment";
    }
    if (stream.eatSpace()) return null;
    if (stream.match(/^(#|\/\/).*/)) return "comment";
    if (stream.match(/^("(\\.|[^"\\])*"?|'(\\.|[^'\\])'?)/)) return "string";
    if (!state.hasHead && stream.match(/^[\w.$]+:/)) return "labelName";
    if (stream.match(/^\d\w*/)) return "number";
    if (stream.match(/^[\w.$]+/)) {
      if (state.hasHead) return REGISTER.test(stream.current()) ? "atom" : null;
      state.hasHead = true;
      return stream.current().startsWith(".") ? "meta" : "keyword";
    }
    if (stream.next() === ";") state.hasHead = false;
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
