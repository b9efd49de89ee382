// Where a project's files are kept: in this browser, or in the server's folder.
import type { Contents, Texts } from "../catalog";
import { dropEarlier } from "./earlier";
import { dismiss, notify } from "./notices";
import { keysAfter, recall, remember } from "./site";

/** A file's text, or null if there is no such file. */
export type Version = string | null;

export interface Draft {
  text: Version;
  /** What the store held when the editing began. */
  was: Version;
}

export interface Store {
  /** How long to let typing go on before saving. */
  delay: number;
  /** Nothing if it is as it was last time. */
  load(): Promise<Contents | undefined>;
  /** If the store no longer holds `was`, this changes nothing, and gives what it does hold. */
  save(name: string, draft: Draft): Promise<{ theirs: Version } | undefined>;
  /** Called at every keystroke, for a store whose saving can wait or fail. */
  keep?(name: string, draft: Draft): void;
  drafts?(): [string, Draft][];
}

/** A file may be called `constructor`, which every plain object seems to have. */
export function versionIn(files: Texts, name: string): Version {
  return Object.hasOwn(files, name) ? (files[name] ?? null) : null;
}

export function withVersion(files: Texts, name: string, text: Version): Texts {
  const { [name]: _, ...others } = files;
  return text === null ? others : { ...files, [name]: text };
}

function keepWork(key: string, value: unknown): boolean {
  return remember(key, value) || (dropEarlier() && remember(key, value));
}

/** It keeps only what differs from the files that the project began with. */
export class BrowserStore implements Store {
  readonly delay = 0;
  private readonly prefix: string;

  constructor(
    id: string,
    private readonly originals: Contents,
  ) {
    this.prefix = `file/${id}/`;
  }

  get editedNames(): string[] {
    return keysAfter(this.prefix);
  }

  async load(): Promise<Contents> {
    let files = this.originals.files;
    for (const name of this.editedNames) files = withVersion(files, name, this.held(name));
    return { files, binaries: this.originals.binaries };
  }

  async save(name: string, { text, was }: Draft) {
    const theirs = this.held(name);
    if (theirs !== was && theirs !== text) return { theirs };
    const isOriginal = text === versionIn(this.originals.files, name);
    if (!keepWork(this.prefix + name, isOriginal ? undefined : text)) {
      throw new Error("This browser's storage is full or switched off");
    }
    return undefined;
  }

  private held(name: string): Version {
    const edited = recall<Version>(this.prefix + name);
    return edited === undefined ? versionIn(this.originals.files, name) : edited;
  }
}

/** The files under vmweb's PATH. Until the server has an edit, the browser keeps a draft. */
export class FolderStore implements Store {
  readonly delay = 250;
  private readonly prefix: string;
  private tag = "";

  constructor(id: string) {
    this.prefix = `draft/${id}/`;
  }

  async load(): Promise<Contents | undefined> {
    const reply = await this.request("files", { headers: { "If-None-Match": this.tag } });
    if (reply.status === 304) return undefined;
    const { skipped, ...contents } = (await reply.json()) as Contents & { skipped: string[] };
    if (skipped.length && !this.tag) notify("skipped", skipped.slice(0, 3).join(" "));
    if (!skipped.length) dismiss("skipped");
    this.tag = reply.headers.get("ETag") ?? "";
    return contents;
  }

  async save(name: string, draft: Draft) {
    const path = `files/${name.split("/").map(encodeURIComponent).join("/")}`;
    const headers = { "Content-Type": "application/json" };
    const reply = await this.request(path, { method: "PUT", headers, body: JSON.stringify(draft) });
    if (reply.status === 409) return { theirs: ((await reply.json()) as Draft).text };
    return undefined;
  }

  keep(name: string, draft: Draft): void {
    keepWork(this.prefix + name, draft.text === draft.was ? undefined : draft);
  }

  drafts(): [string, Draft][] {
    return keysAfter(this.prefix).flatMap((name) => {
      const draft = recall<Draft>(this.prefix + name);
      return draft ? [[name, draft]] : [];
    });
  }

  private async request(path: string, details: RequestInit): Promise<Response> {
    const reply = await fetch(path, details).catch(() => {
      throw new Error("The server cannot be reached");
    });
    if (reply.status >= 400 && reply.status !== 409) throw new Error(await reply.text());
    return reply;
  }
}
