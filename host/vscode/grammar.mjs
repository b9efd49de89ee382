// Colours for assembly, as a TextMate grammar. Like the page's, they go by the shape of a line.
import { readFileSync } from "node:fs";

const words = JSON.parse(readFileSync("../web/page/src/editor/words.json", "utf8"));
const NAME = String.raw`[\w.$]+`;
const whole = (pattern) => String.raw`(?i)(?<![\w.$])(?:${pattern})(?![\w.$])`;
const rule = (scope, match) => ({ name: `${scope}.tick32`, match });

const comments = [
  rule("comment.line", "(?:#|//).*"),
  { name: "comment.block.tick32", begin: String.raw`/\*`, end: String.raw`\*/` },
];
const operands = [
  ...comments,
  rule("string.quoted", words.string),
  rule("support.function.relocation", String.raw`%(?:\w+_)?(?:hi|lo)(?=\s*\()`),
  rule("variable.parameter", String.raw`\\(?:\w+|@|\(\))|%[A-Za-z_]\w*`),
  rule("support.type.register", whole(words.register)),
  rule("constant.numeric", whole(words.number)),
];

/** From its first word to the end of the line, or to a `;`. */
function statement(scope, begin, ...more) {
  const beginCaptures = { 0: { name: `${scope}.tick32` } };
  return { begin, beginCaptures, end: ";|$", patterns: [...more, ...operands] };
}

export const grammar = {
  scopeName: "source.tick32",
  patterns: [
    statement("keyword.control.directive", String.raw`#define\b`), // Venus's
    ...comments,
    rule("entity.name.function.label", String.raw`(?<![\w.$\\@])[\w.$\\@]+(?=\s*:)`),
    statement("variable.other.constant", String.raw`${NAME}(?=\s*=)`),
    statement("keyword.control.directive", String.raw`\.${NAME}`),
    statement(
      "keyword.other.mnemonic",
      String.raw`(?i)${words.floatMnemonic}[\w.$]*`,
      rule("support.type.register", whole(words.floatOperand)), // elsewhere, `f1` is a label
    ),
    statement("keyword.other.mnemonic", String.raw`\\?${NAME}`),
  ],
};
