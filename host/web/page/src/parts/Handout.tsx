// Markdown as elements of our own, so that nothing in a handout can be more than text.
import { Lexer, type MarkedToken, type Token } from "marked";
import { type ComponentChildren, h } from "preact";
import { useMemo } from "preact/hooks";
import type { Lab } from "../catalog";
import { versionIn } from "../state/stores";

export function Handout({ lab }: { lab: Lab }) {
  const contents = useMemo(() => rendered(Lexer.lex(lab.handout), lab), [lab]);
  return <div class="handout">{contents}</div>;
}

function rendered(tokens: Token[] | undefined, lab: Lab): ComponentChildren {
  return tokens?.map((token) => one(token as MarkedToken, lab));
}

function fileNamed(address: string): string {
  const unescaped = (escapes: string) => {
    const bytes = escapes
      .split("%")
      .slice(1)
      .map((digits) => Number.parseInt(digits, 16));
    return new TextDecoder().decode(new Uint8Array(bytes));
  };
  // Not decodeURIComponent, which refuses a name such as `100%.png`.
  return address.replace(/^\.\//, "").replace(/(%[\da-f]{2})+/gi, unescaped);
}

function one(token: MarkedToken, lab: Lab): ComponentChildren {
  const inner = "tokens" in token ? rendered(token.tokens, lab) : undefined;
  switch (token.type) {
    case "heading":
      return h(`h${Math.min(token.depth + 2, 6)}`, null, inner);
    case "paragraph":
      return <p>{inner}</p>;
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return h(token.type, null, inner);
    case "br":
    case "hr":
      return h(token.type, null);
    case "code":
      return <pre tabIndex={0}>{token.text}</pre>;
    case "codespan":
      return <code>{token.text}</code>;
    case "list": {
      const items = token.items.map((item, at) => <li key={at}>{rendered(item.tokens, lab)}</li>);
      return token.ordered ? <ol start={token.start || 1}>{items}</ol> : <ul>{items}</ul>;
    }
    case "table": {
      const row = (tag: string, cells: typeof token.header) =>
        h("tr", null, ...cells.map((cell) => h(tag, null, rendered(cell.tokens, lab))));
      const body = h("tbody", null, ...token.rows.map((cells) => row("td", cells)));
      return h("table", null, h("thead", null, row("th", token.header)), body);
    }
    case "link":
      if (!/^https?:\/\//.test(token.href)) return inner;
      return (
        <a href={token.href} target="_blank" rel="noopener noreferrer">
          {inner}
        </a>
      );
    case "image": {
      const picture = versionIn(lab.pictures, fileNamed(token.href));
      return picture ? <img src={picture} alt={token.text} /> : token.text;
    }
    case "text":
    case "escape":
      return inner ?? token.text;
    case "html":
      return token.raw.replace(/<!--.*?-->/gs, "");
    case "space":
    case "def":
      return null;
    default:
      return token.raw;
  }
}
