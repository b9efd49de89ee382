import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { unfolded } from "../state/preferences";
import { Icon } from "./Icon";

interface Props {
  name: keyof typeof unfolded;
  tools?: ComponentChildren;
  children: ComponentChildren;
}

/** A part of the page that folds away to its heading. */
export function Pane({ name, tools, children }: Props) {
  const isOpen = unfolded[name];
  return (
    <section class={`pane ${name.toLowerCase()} ${isOpen.value ? "open" : ""}`} aria-label={name}>
      <div class="heading">
        <h2>
          <button type="button" aria-expanded={isOpen.value} onClick={() => flip(isOpen)}>
            <Icon name="fold" />
            {name}
          </button>
        </h2>
        {isOpen.value && tools}
      </div>
      {isOpen.value && children}
    </section>
  );
}

export function flip(flag: Signal<boolean>): void {
  flag.value = !flag.value;
}
