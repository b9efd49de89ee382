import { useSignal } from "@preact/signals";
import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";

export function useWidth(element: RefObject<HTMLElement>) {
  const width = useSignal(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      width.value = Math.round(entry?.contentRect.width ?? 0);
    });
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [element, width]);
  return width;
}
