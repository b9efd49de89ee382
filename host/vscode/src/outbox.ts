// News for the panel, no faster than it takes it. Meanwhile the newest of each kind is kept.
import type { ToPanel } from "./messages";

const MOST_UNHEARD = 6; // enough for a panel that is across a network

export class Outbox {
  /** A panel that was hidden or closed has lost all that it knew. */
  private known: ToPanel = {};
  private waiting: ToPanel | undefined;
  private room = 0;

  constructor(private readonly post: (news: ToPanel) => void) {}

  add(news: ToPanel): void {
    this.known = { ...this.known, ...news, sound: undefined };
    this.waiting = { ...this.waiting, ...news };
    this.send();
  }

  loaded(): void {
    [this.waiting, this.room] = [this.known, MOST_UNHEARD];
    this.send();
  }

  heard(): void {
    this.room++;
    this.send();
  }

  private send(): void {
    if (!this.waiting || !this.room) return;
    this.post(this.waiting);
    this.waiting = undefined;
    this.room--;
  }
}
