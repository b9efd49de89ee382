// What this site has to offer, and where in the browser's storage it keeps things.
import type { Catalog } from "../catalog";

async function fetchCatalog(): Promise<Catalog> {
  try {
    return (await (await fetch("catalog.json", { cache: "no-cache" })).json()) as Catalog;
  } catch (error) {
    document.body.textContent = "Tick32 could not be loaded. Check the connection, and reload.";
    throw error;
  }
}

export const catalog = await fetchCatalog();
/** An export puts it in this script's address. */
export const build = new URL(import.meta.url).search.slice(1);
export const isEmbedded = location.hash.startsWith("#embed=");

// Several sites can share one origin, and so one storage.
const PREFIX = `tick32:${new URL(".", location.href).pathname}:`;

type Area = "localStorage" | "sessionStorage";

export function recall<T>(key: string, area: Area = "localStorage"): T | undefined {
  try {
    const text = window[area].getItem(PREFIX + key);
    return text === null ? undefined : (JSON.parse(text) as T);
  } catch {
    return undefined;
  }
}

/** `undefined` forgets. False if the storage is full or switched off. */
export function remember(key: string, value: unknown, area: Area = "localStorage"): boolean {
  try {
    if (value === undefined) window[area].removeItem(PREFIX + key);
    else window[area].setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** A browser may have kept the page from before the last export. Reloading makes it ask again. */
export function reloadIfOutdated(): void {
  const isOutdated = catalog.build && catalog.build !== build;
  if (!isOutdated || recall("reloaded", "sessionStorage") === catalog.build) return;
  if (remember("reloaded", catalog.build, "sessionStorage")) location.reload();
}

/** What follows `start` in each key that begins with it. */
export function keysAfter(start: string): string[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX + start));
    return keys.map((key) => key.slice(PREFIX.length + start.length)).sort();
  } catch {
    return [];
  }
}
