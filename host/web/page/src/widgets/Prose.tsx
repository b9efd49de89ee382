import type { Place } from "../protocol";
import { reveal } from "../state/reading";

/** A tool's words, in which `backticks` mark code. They are only ever text. */
export function Prose({ text }: { text: string }) {
  const pieces = text.split(/`([^`\n]*)`/);
  return <>{pieces.map((piece, at) => (at % 2 ? <code key={at}>{piece}</code> : piece))}</>;
}

export function PlaceLink({ place }: { place: Place | null }) {
  if (!place) return null;
  return (
    <button type="button" class="link" onClick={() => reveal(place, true)}>
      {place.file}:{place.line}
    </button>
  );
}
