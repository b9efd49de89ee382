// Messages across the top of the page. There is at most one on each topic.
import { signal } from "@preact/signals";

export interface Notice {
  topic: string;
  words: string;
  action?: { label: string; run: () => void } | undefined;
}

export const notices = signal<Notice[]>([]);

export function notify(topic: string, words: string, action?: Notice["action"]): void {
  if (notices.peek().some((notice) => notice.words === words)) return;
  dismiss(topic);
  notices.value = [...notices.peek(), { topic, words, action }];
}

export function dismiss(topic: string): void {
  const others = notices.peek().filter((notice) => notice.topic !== topic);
  if (others.length < notices.peek().length) notices.value = others;
}

/** The end of a connection, which has a notice of its own. */
export class Lost extends Error {}

/** The tools' messages begin in lower case. One may begin with a name, which must stay as it is. */
export function capitalised(words: string): string {
  const opening = /^(the|there|this|that|an?|no|nothing|only|cannot|with|it|after|when)(?= )/;
  return words.replace(opening, (word) => word.charAt(0).toUpperCase() + word.slice(1));
}

export function wordsOf(error: unknown): string {
  const words = error instanceof Error ? error.message : String(error);
  const sentence = capitalised(words);
  return /[.?!]$/.test(sentence) ? sentence : `${sentence}.`;
}

export function complain(error: unknown): void {
  if (!(error instanceof Lost)) notify("request", wordsOf(error));
}
