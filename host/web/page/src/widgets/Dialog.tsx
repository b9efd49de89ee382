import { signal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./Icon";

/** The one dialog that is open. */
export const dialog = signal<VNode | undefined>(undefined);

export function openDialog(contents: VNode): void {
  dialog.value = contents;
}

/** Through the element, which gives the focus back to where it was. */
export function closeDialog(): void {
  document.querySelector("dialog")?.close();
  dialog.value = undefined;
}

export function Dialog(props: { title: string; isWide?: boolean; children: ComponentChildren }) {
  const [own, id] = [useRef<HTMLDialogElement>(null), useId()];
  useLayoutEffect(() => own.current?.showModal(), []);
  return (
    <dialog
      ref={own}
      class={props.isWide ? "wide" : ""}
      aria-labelledby={id}
      onCancel={closeDialog}
    >
      <div class="dialog-body">{props.children}</div>
      <div class="dialog-heading">
        <h2 id={id}>{props.title}</h2>
        <IconButton name="close" label="Close" onClick={closeDialog} />
      </div>
    </dialog>
  );
}

export function Confirm(props: { title: string; words: string; deed: string; onYes: () => void }) {
  const agree = () => {
    closeDialog();
    props.onYes();
  };
  return (
    <Dialog title={props.title}>
      <p>{props.words}</p>
      <div class="row">
        <button type="button" onClick={closeDialog}>
          Cancel
        </button>
        <button type="button" class="danger" onClick={agree}>
          {props.deed}
        </button>
      </div>
    </Dialog>
  );
}
