// Colours for assembly. It goes by the shape of a line alone: meaning is the assembler's job.
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";
import words from "./words.json"; // the VS Code extension's grammar has them too

const REGISTER = new RegExp(`^(${words.register})$`, "i");
const FLOAT_OPERAND = new RegExp(`^(${words.floatOperand})$`, "i");
// Elsewhere, `f1` is a label.
const FLOAT_MNEMONIC = new RegExp(`^${words.floatMnemonic}`, "i");
const NUMBER = new RegExp(`^(${words.number})`, "i");
const STRING = new RegExp(`^(${words.string})`);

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
    if (stream.match(STRING)) return "string";
    if (!state.head && stream.match(/^[\w.$]+:/)) return "labelName";
    if (stream.match(NUMBER)) return "number";
    if (stream.match(/^[\w.$]+/)) {
      const word = stream.current();
      const isOfFloats = FLOAT_MNEMONIC.test(state.head) && FLOAT_OPERAND.test(word);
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
