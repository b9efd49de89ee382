// What files held before a large part of them was taken away. It outlasts a reload, as undo cannot.
import { recall, remember } from "./site";

const MOST_VERSIONS = 20;
const MOST_CHARACTERS = 500_000; // a tenth of a browser's usual storage
const LARGE_LOSS = 100; // characters

export interface Earlier {
  project: string;
  name: string;
  text: string;
  time: number;
}

/** How many characters two texts have in common at their start, and then at their end. */
export function sharedEnds(one: string, other: string): [number, number] {
  const shorter = Math.min(one.length, other.length);
  let [start, end] = [0, 0];
  while (start < shorter && one[start] === other[start]) start++;
  while (start + end < shorter && one.at(-1 - end) === other.at(-1 - end)) end++;
  return [start, end];
}

export function losesMuch(before: string, after: string): boolean {
  const [start, end] = sharedEnds(before, after);
  return before.length - start - end >= LARGE_LOSS;
}

/** Of all projects, the newest first. */
export function earlierVersions(): Earlier[] {
  return recall<Earlier[]>("earlier") ?? [];
}

export function keepEarlier(project: string, name: string, text: string): void {
  const others = earlierVersions().filter(
    (old) => old.project !== project || old.name !== name || old.text !== text,
  );
  let room = MOST_CHARACTERS;
  const fitting = [{ project, name, text, time: Date.now() }, ...others].filter((version) => {
    const fits = version.text.length <= room;
    if (fits) room -= version.text.length;
    return fits;
  });
  remember("earlier", fitting.slice(0, MOST_VERSIONS));
}

export function forgetEarlier(project: string): void {
  remember(
    "earlier",
    earlierVersions().filter((old) => old.project !== project),
  );
}

/** To make room for present work. False if there were none. */
export function dropEarlier(): boolean {
  return earlierVersions().length > 0 && remember("earlier", undefined);
}
