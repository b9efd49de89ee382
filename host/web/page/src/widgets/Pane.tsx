import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { unfolded } from "../state/preferences";
import { Icon } from "./Icon";

type Name = keyof typeof unfolded;

interface Props {
  name: Name;
  tools?: ComponentChildren;
  children: ComponentChildren;
}

const SETTLING_MS = 1000; // it grows when the service fills it

/** A part of the page that folds away to its heading. */
export function Pane({ name, tools, children }: Props) {
  const isOpen = unfolded[name];
  return (
    <section class={`pane ${name.toLowerCase()} ${isOpen.value ? "open" : ""}`} aria-label={name}>
      <div class="heading">
        <Title name={name} />
        {isOpen.value && tools}
      </div>
      {isOpen.value && children}
    </section>
  );
}

export function Title({ name }: { name: Name }) {
  const isOpen = unfolded[name];
  const onClick = () => (isOpen.value ? flip(isOpen) : unfold(name));
  return (
    <h2>
      <button type="button" aria-expanded={isOpen.value} onClick={onClick}>
        <Icon name="fold" />
        {name}
      </button>
    </h2>
  );
}

/** And bring it into sight. */
export function unfold(name: Name): void {
  unfolded[name].value = true;
  const pane = document.querySelector(`.pane.${name.toLowerCase()}`);
  if (!pane) return;
  const watcher = new ResizeObserver(() => pane.scrollIntoView({ block: "nearest" }));
  watcher.observe(pane);
  setTimeout(() => watcher.disconnect(), SETTLING_MS);
}

export function flip(flag: Signal<boolean>): void {
  flag.value = !flag.value;
}
