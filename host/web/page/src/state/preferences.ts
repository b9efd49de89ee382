// How this person likes the page.
import { effect, type Signal, signal } from "@preact/signals";
import { isEmbedded, recall, remember } from "./site";
import { isMuted } from "./sound";

function preference<T>(name: string, usual: T, value = signal(usual)): Signal<T> {
  if (!isEmbedded) value.value = recall<T>(`preference/${name}`) ?? usual;
  value.subscribe((chosen) => {
    if (!isEmbedded) remember(`preference/${name}`, chosen === usual ? undefined : chosen);
  });
  return value;
}

export type Format = "auto" | "hex" | "signed" | "unsigned" | "text" | "float" | "double";

export const theme = preference<"system" | "light" | "dark">("theme", "system");
export const typeSize = preference("type", 100);
export const isScreenLarge = preference("large", false);
/** In rem, against the usual layout. */
export const editorWidening = preference("widening", 0);
export const showsListing = preference("listing", false);
export const showsCycles = preference("cycles", false);
preference("muted", false, isMuted);

export const formats = {
  Registers: preference<Format>("format/registers", "auto"),
  Memory: preference<Format>("format/memory", "hex"),
  Stack: preference<Format>("format/stack", "auto"),
};

const hasRoom = !isEmbedded && innerWidth >= 1500 && innerHeight >= 900;

export const unfolded = {
  Screen: preference("screen", true),
  Console: preference("console", true),
  Registers: preference("registers", true),
  Memory: preference("memory", hasRoom),
  Stack: preference("stack", hasRoom),
  Interrupts: preference("interrupts", hasRoom),
  Timeline: preference("timeline", !isEmbedded),
};

const darkSystem = matchMedia("(prefers-color-scheme: dark)");
const isSystemDark = signal(darkSystem.matches);
darkSystem.addEventListener("change", () => {
  isSystemDark.value = darkSystem.matches;
});

/** Changes after the page's colours have, so a canvas can follow them. */
export const shownTheme = signal("");

effect(() => {
  const isDark = theme.value === "system" ? isSystemDark.value : theme.value === "dark";
  const root = document.documentElement;
  root.dataset.theme = isDark ? "dark" : "light";
  root.style.fontSize = `${typeSize.value}%`;
  shownTheme.value = `${root.dataset.theme} ${typeSize.value}`;
});
