// The requests that host/web/service answers, each with its arguments and its result.
import type { Contents, Texts } from "./catalog";

/** Lines and columns count from 1. Column 0 is the whole line. Columns are code points. */
export interface Place {
  file: string;
  line: number;
  column?: number;
  width?: number;
}

export interface Fix {
  title: string;
  edits: { place: Required<Place>; text: string }[];
}

export interface Diagnostic {
  severity: "error" | "warning" | "note" | "fault" | "asleep" | "finding";
  code: string;
  message: string;
  place: Place | null;
  help: string;
  facts: string[];
  notes: { message: string; place: Place | null }[];
  fixes: Fix[];
  /** Another machine that the help names, or empty. */
  machine: string;
}

export interface Finding extends Diagnostic {
  cycle: number;
  witness: string | null;
}

/** As on a command line. One that is empty is not given. */
export interface Options {
  machine?: string;
  seed?: string;
  ram?: string;
  misaligned?: string;
  settings?: string;
  dialect?: string;
  start?: string;
  /** Words, with a shell's quotes. */
  args?: string;
  bitmap?: string;
  /** The name of a key script among the files. */
  keys?: string;
  linked?: string[];
}

export interface Reading {
  sources: string[];
  /** The project's files that the program is made of. */
  parts: string[];
  isRunnable: boolean;
  /** The machine that it has when no option names one. */
  usualMachine?: string;
  diagnostics: Diagnostic[];
  /** Each file of the library comes once. */
  library: Texts;
}

export interface Made {
  address: number;
  bytes: string;
  text: string;
  cycles: string;
}

export interface Listing {
  made: Record<number, Made[]>;
  costs: Record<number, string>;
}

export interface Hover {
  column: number;
  width: number;
  title: string;
  paragraphs: string[];
  made: Made[];
  fields: [string, string][];
}

export interface Picture {
  columns: number;
  rows: number;
  cells: string;
  font: string;
  text: string;
  /** Of the first cell. A poster has none. */
  address?: number;
  bitmap?: Bitmap;
}

export interface Bitmap {
  width: number;
  height: number;
  address: number;
  /** In base64: for each run of one colour, blue, green, red and its length less one. */
  runs: string;
  /** Whether the text screen is blank. */
  isAlone: boolean;
}

export interface KeyStroke {
  stroke: "press" | "hold" | "release";
  key: string;
}

export type MoveName =
  "start" | "run" | "step" | "over" | "out" | "interrupt" | "back" | "runBack" | "goto" | "writer";

export interface Status {
  state: "running" | "input" | "paused" | "exited" | "stuck";
  /** The move under way, or else the last one. */
  doing: MoveName;
  /** Why it ended; empty while it is under way. */
  reason: string;
  words: string;
  /** Why an interrupt that the program seems to want has never come, if that is so. */
  shutGate: string;
  /** Says so if the key script was recorded with another program. */
  otherRom: string;
  reports: Diagnostic[];
  note: string;
  usesScreen: boolean;
  /** Whether it draws, or listens to its terminal. */
  takesKeys: boolean;
  canStepOut: boolean;
  /** By the program's own names for them. `missed` has the first few that were not there. */
  files: { read: string[]; missed: string[]; written: { name: string; size: number }[] };
}

export interface Register {
  name: string;
  value: number;
  label: string | null;
  digits?: number;
  bits?: { name: string; mask: number }[];
}

export interface FloatRegister {
  name: string;
  text: string;
  /** In hex: 8 digits for a single, and 16 for a double. */
  bits: string;
  /** Empty while all its bits are 0, as they are at reset. */
  kind: "single" | "double" | "";
  /** Its sign, exponent and fraction. */
  parts: Record<string, string>;
  isUsed: boolean;
}

/** A PMP entry that is on. `last` is its highest address. */
export interface Region {
  number: number;
  start: number;
  last: number;
  label: string | null;
  rights: string;
  isLocked: boolean;
}

export interface Word {
  address: number;
  value: number | null;
  label: string | null;
  names?: string[];
}

export type Gate = "device" | "plic" | "mie" | "mstatus" | "mtvec";

export interface Source {
  name: string;
  gates: Record<Gate | "pending", boolean>;
  /** Whether it is the UART, whose requests pass the PLIC. */
  hasPlic: boolean;
  handler: string;
  code: string;
  verdict: string;
  shut: Partial<Record<Gate, string>>;
  taken: number;
  isServed: boolean;
}

export interface Lanes {
  start: number;
  end: number;
  columns: number;
  /** The cycle that the lanes reach so far. */
  known: number;
  isFull: boolean;
  lanes: { name: string; shares: string }[];
  /** The columns in which a person gave input. */
  marks: number[];
}

export interface View {
  screen: Picture;
  status: Status;
  clock: { cycle: number; newest: number };
  position: {
    place: Place | null;
    /** In the library: the program's own line that has led there. */
    caller: Place | null;
    instruction: string;
    part: number;
    parts: number;
  };
  registers: {
    general: Register[];
    csrs: Register[];
    /** Both are empty for a program with no floating point. */
    floats: FloatRegister[];
    floatCsrs: Register[];
    /** Both are null on a machine with no user mode. */
    mode: "machine" | "user" | null;
    regions: Region[] | null;
    /** Registers and devices that are worth looking up in memory. */
    places: string[];
  };
  console: { pieces: { text: string; isTyped?: true }[]; omitted: number };
  memory: Word[];
  stack: {
    frames: {
      routine: string;
      place: Place | null;
      trap: string | null;
      words: Word[];
      more: number;
    }[];
    more: number;
  };
  interrupts: {
    sources: Source[];
    situation: string[];
    isUser: boolean;
    /** What this machine calls the last three gates. */
    names: Record<"mie" | "mstatus" | "mtvec", string>;
  };
  timeline: Lanes;
  /** By file and line: cycles, and runs. */
  profile: Record<string, Record<number, [number, number]>>;
}

export interface Wanted {
  memory?: { start: number | null };
  timeline?: { start: number; end: number | null; columns: number };
  stack?: object;
  interrupts?: object;
  profile?: object;
}

export interface Note {
  voice: number;
  wave: "square" | "triangle" | "saw" | "noise";
  hertz: number;
  /** From 0 to 1. */
  volume: number;
  start: number;
  end: number;
}

/** The sound of the run since the last reply that had one. */
export interface Stretch {
  /** If it does not follow the last one, that is cut off. */
  follows: boolean;
  /** Its length at the chosen speed, or null if that is unlimited. */
  seconds: number | null;
  /** In order. Their times are shares of the stretch, from 0 to 1. */
  notes: Note[];
  /** What sounds after it, until another comes. Their times are seconds from its end. */
  held: Note[];
}

/** What has changed on show, and in how many milliseconds to `poll`, if at all. */
export interface News {
  view: Partial<View>;
  wait: number | null;
  sound?: Stretch;
}

export type Breakpoints = Record<string, number[]>;

/** A moment of a run. Only the service reads `changes`. */
export interface Moment {
  keys: string | null;
  changes: unknown[];
  cycle: number | "end" | null;
}

export interface Verdict {
  findings: Finding[];
  seconds: number;
  ending: string;
  notCovered: string[];
  usedTrialKeys: boolean;
}

export interface Check {
  title: string;
  passed: boolean;
  earned: number;
  points: number;
  choice: string | null;
  message: string;
  case: string;
  screen: string;
  noReplay: string;
  replay: string | null;
}

export interface Grade {
  summary: string;
  score: number;
  maximum: number;
  problem: string;
  warnings: string[];
  choices: Record<string, { required: number; extra: number }>;
  checks: Check[];
}

type Spot = { file: string; line: number; column: number };
type Nothing = Record<string, never>;

export interface MachineRequests {
  load: [Moment & { options: Options; breakpoints: Breakpoints }, News];
  move: [{ name: MoveName; target?: number | string; length?: number }, News];
  pause: [Nothing, News];
  poll: [Nothing, News];
  speed: [{ steps: number; times: number }, News];
  breakpoints: [{ lines: Breakpoints }, News];
  watch: [{ wanted: Wanted }, News];
  key: [KeyStroke, News];
  feed: [{ line: string }, News];
  write: [{ target: number | string; text: string }, News];
  interrupt: [{ source: string }, News];
}

export interface Requests extends MachineRequests {
  hello: [Nothing, string];
  read: [Contents & { open: string; main: string; options: Options }, Reading];
  alone: [
    Contents & { programs: string[][]; options: Options },
    Pick<Reading, "parts" | "isRunnable">,
  ];
  reference: [Nothing, Record<string, [string, string][]>];
  listing: [{ file: string }, Listing];
  hover: [Spot, Hover | null];
  define: [Spot, Place | null];
  complete: [
    { file: string; before: string },
    { label: string; kind: string; detail: string; info: string }[],
  ];
  decode: [{ name: string; data: string }, string];
  address: [{ text: string }, number];
  /** In base64. */
  written: [{ name: string }, string];
  record: [Nothing, { changes: unknown[]; cycle: number }];
  bugs: [
    Contents & { sources: string[]; options: Options; keys: string | null; typed: string },
    Verdict,
  ];
  expectLab: [Nothing, null];
  grade: [Contents & { lab: string }, Grade];
}
