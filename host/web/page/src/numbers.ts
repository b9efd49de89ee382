// Words as people read and type them.
import type { Format } from "./state/preferences";

const CLOCK_HZ = 10_000_000;
const scratch = new DataView(new ArrayBuffer(4));

export const hex = (word: number, digits = 8) => `0x${word.toString(16).padStart(digits, "0")}`;
export const grouped = (count: number) => count.toLocaleString("en-US");
export const counted = (count: number, noun: string) =>
  `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

/** The fewest digits that tell a single from its neighbours. */
function shortest(single: number): string {
  const tries = [1, 2, 3, 4, 5, 6, 7, 8, 9].map((digits) => Number(single.toPrecision(digits)));
  return signed(tries.find((tried) => Object.is(Math.fround(tried), single)) ?? single);
}

const signed = (float: number) => (Object.is(float, -0) ? "-0" : String(float));

export function doubleIn(low: number, high: number): string {
  return signed(new DataView(new Uint32Array([low, high]).buffer).getFloat64(0, true));
}

export function formatted(word: number, format: Format): string {
  scratch.setUint32(0, word, true);
  switch (format) {
    case "auto": // in decimal, unless it looks like an address
      return (word | 0) > -0x8000 && (word | 0) < 0xa0000 ? String(word | 0) : hex(word);
    case "hex":
    case "double": // which shows beside each pair of words
      return hex(word);
    case "signed":
      return String(word | 0);
    case "unsigned":
      return String(word);
    case "float":
      return shortest(scratch.getFloat32(0, true));
    case "text": {
      const shown = (byte: number) => (byte >= 32 && byte < 127 ? String.fromCharCode(byte) : "·");
      return Array.from(new Uint8Array(scratch.buffer), shown).join("");
    }
  }
}

/** What the service should read. It knows numbers, labels and sums, but not these two formats. */
export function typedAs(text: string, format: Format, old: number): string {
  scratch.setUint32(0, old, true);
  if (format === "float" && /^[-+]?(\d*\.?\d+(e[-+]?\d+)?|\d+\.|Infinity|NaN)$/.test(text.trim())) {
    scratch.setFloat32(0, Number(text), true);
  } else if (format === "text") {
    if (!/^[ -~·]{0,4}$/.test(text)) throw new Error("A word holds at most four ASCII characters");
    for (let at = 0; at < 4; at++) {
      if (text[at] !== "·") scratch.setUint8(at, text.charCodeAt(at) || 0);
    }
  } else {
    return text;
  }
  return hex(scratch.getUint32(0, true));
}

export function duration(cycles: number): string {
  const seconds = cycles / CLOCK_HZ;
  if (seconds >= 60) return `${Math.floor(seconds / 60)} min ${(seconds % 60).toFixed(1)} s`;
  if (seconds >= 1) return `${seconds.toFixed(2)} s`;
  return seconds >= 1e-3 ? `${(seconds * 1e3).toFixed(2)} ms` : `${(seconds * 1e6).toFixed(1)} µs`;
}
