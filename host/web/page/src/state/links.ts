// Links that hold a whole moment. All of it is after the `#`, which no server is sent.
import { fromBase64, toBase64 } from "../bytes";
import type { Contents } from "../catalog";
import type { Breakpoints, Moment, Options } from "../protocol";

const VERSION = 1;
const MOST_CHARACTERS = 1_000_000;
const MOST_BYTES = 8 << 20; // once unpacked
const TOO_LARGE = "This link is too large: it can have at most 1,000,000 characters, or 8 MiB.";
const DAMAGED = "This link is damaged. Perhaps its end was cut off when it was copied.";

export interface Shared extends Contents, Moment {
  title: string;
  open: string;
  main: string;
  options: Options;
  breakpoints: Breakpoints;
}

export async function pack(shared: Shared): Promise<string> {
  const plain = new Blob([JSON.stringify({ version: VERSION, ...shared })]);
  const stream = plain.stream().pipeThrough(new CompressionStream("deflate"));
  const code = toBase64(new Uint8Array(await new Response(stream).arrayBuffer()));
  if (code.length > MOST_CHARACTERS || plain.size > MOST_BYTES) {
    throw new Error("These files are too large for a link. Download them instead.");
  }
  return code.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export function linkTo(code: string, form: "share" | "embed"): string {
  return `${location.origin}${location.pathname}#${form}=${code}`;
}

/** An e-mail may have broken the link into lines, or put a full stop after it. */
export function codeIn(link: string): string | undefined {
  return /#(?:share|embed)=([\w-]*)/.exec(link.replace(/\s|%20|%0[AD]/g, ""))?.[1];
}

export async function unpack(code: string): Promise<Shared> {
  if (code.length > MOST_CHARACTERS) throw new Error(TOO_LARGE);
  let size = 0;
  let found: unknown;
  const counted = new TransformStream<Uint8Array, Uint8Array>({
    transform(piece, out) {
      size += piece.length;
      if (size > MOST_BYTES) throw new Error(TOO_LARGE);
      out.enqueue(piece);
    },
  });
  try {
    const packed = fromBase64(code.replaceAll("-", "+").replaceAll("_", "/"));
    // In small pieces, since each is unpacked whole, and can grow a thousand times.
    const pieces = new ReadableStream<BufferSource>({
      start(out) {
        for (let at = 0; at < packed.length; at += 4096) out.enqueue(packed.slice(at, at + 4096));
        out.close();
      },
    });
    const plain = pieces.pipeThrough(new DecompressionStream("deflate")).pipeThrough(counted);
    found = await new Response(plain).json();
  } catch {
    throw new Error(size > MOST_BYTES ? TOO_LARGE : DAMAGED);
  }
  if (isTable(found) && typeof found.version === "number" && found.version > VERSION) {
    throw new Error("This link was made by a later version of Tick32.");
  }
  if (!isShared(found)) throw new Error(DAMAGED);
  return found;
}

function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

const isText = (value: unknown) => typeof value === "string";
const isCount = (value: unknown) => Number.isSafeInteger(value) && (value as number) >= 0;
const isListOf = (test: (item: unknown) => boolean) => (value: unknown) =>
  Array.isArray(value) && value.every(test);
const isTableOf = (test: (item: unknown) => boolean, value: unknown) =>
  isTable(value) && Object.values(value).every(test);

function isShared(found: unknown): found is Shared {
  if (!isTable(found) || !isTable(found.options)) return false;
  const { linked = [], ...options } = found.options;
  return (
    [found.title, found.open, found.main, found.keys ?? ""].every(isText) &&
    [found.files, found.binaries, options].every((table) => isTableOf(isText, table)) &&
    isListOf(isText)(linked) &&
    isTableOf(isListOf(isCount), found.breakpoints) &&
    Array.isArray(found.changes) &&
    isCount(found.cycle ?? 0)
  );
}
