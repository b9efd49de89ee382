// What a terminal makes of a program's output: it moves the cursor, erases, and takes colours.

export interface Pen {
  /** From 0 to 15, in a terminal's order. */
  ink?: number | undefined;
  paper?: number | undefined;
  isBold?: boolean;
  isUnderlined?: boolean;
  isReversed?: boolean;
  isCursor?: boolean;
}

export interface Run {
  text: string;
  pen: Pen;
}

// A program that moves the cursor counts on these. Longer lines are left for the page to wrap.
const [COLUMNS, ROWS, TAB] = [80, 24, 8];
const MOST_LINES = 2000;
const PLAIN: Pen = {};
const BLANK: Run = { text: " ", pen: PLAIN };
const NEWLINE: Run = { text: "\n", pen: PLAIN };
// A control sequence, a string such as a window's title, another escape, or one character.
// The first three may be cut short, since a program prints them a byte at a time.
const TOKEN =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
  /\x1b\[([0-?]*)[ -/]*([@-~]?)|\x1b[\]P_^][^\x07\x1b\n]*|\x1b[ -/]*([0-~]?)|[\s\S]/gu;
const UNSEEN = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/u;
const STYLES: Record<number, Pen> = {
  1: { isBold: true },
  4: { isUnderlined: true },
  7: { isReversed: true },
  22: { isBold: false },
  24: { isUnderlined: false },
  27: { isReversed: false },
  39: { ink: undefined },
  49: { paper: undefined },
};

function restyled(old: Pen, codes: number[]): Pen {
  let pen = old;
  for (let code = codes.shift(); code !== undefined; code = codes.shift()) {
    const [tens, units] = [Math.floor(code / 10), code % 10];
    const part = tens === 3 || tens === 9 ? "ink" : "paper";
    if (code === 0) {
      pen = PLAIN;
    } else if (code === 38 || code === 48) {
      const [form, colour = 16] = codes.splice(0, codes[0] === 5 ? 2 : 4);
      pen = { ...pen, [part]: form === 5 && colour < 16 ? colour : undefined };
    } else if ([3, 4, 9, 10].includes(tens) && units < 8) {
      pen = { ...pen, [part]: units + (tens > 4 ? 8 : 0) };
    } else {
      pen = { ...pen, ...STYLES[code] };
    }
  }
  return pen;
}

class Display {
  /** Those that have scrolled away, and then the screen. Each has a run for each character. */
  private lines: Run[][] = [];
  private top = 0;
  private row = 0;
  private column = 0;
  private saved: [number, number] = [0, 0];
  private pen = PLAIN;
  private showsCursor = true;

  take([token, numbers, command, escaped]: RegExpMatchArray): void {
    if (command) this.obey(command, numbers ?? "");
    else if (escaped === "c") this.clear();
    else if (escaped === "7" || escaped === "8") this.obey(escaped === "7" ? "s" : "u", "");
    else if (token === "\n") this.feedLine();
    else if (token === "\r") this.column = 0;
    else if (token === "\b") this.column = Math.max(this.column - 1, 0);
    else if (token === "\t") this.column += TAB - (this.column % TAB);
    else if (!UNSEEN.test(token)) this.line[this.column++] = { text: token, pen: this.pen };
  }

  runs(hasCursor: boolean): Run[] {
    const { text, pen } = this.line[this.column] ?? BLANK;
    const isCursor = hasCursor && this.showsCursor;
    if (isCursor) this.line[this.column] = { text, pen: { ...pen, isCursor } };
    const runs: Run[] = [];
    for (const [at, line] of this.lines.slice(-MOST_LINES).entries()) {
      for (const cell of at ? [NEWLINE, ...line] : line) {
        const { text, pen } = cell ?? BLANK; // the cursor may have skipped it
        const last = runs.at(-1);
        if (last?.pen === pen) last.text += text;
        else runs.push({ text, pen });
      }
    }
    return runs;
  }

  private get line(): Run[] {
    while (this.lines.length <= this.top + this.row) this.lines.push([]);
    return this.lines[this.top + this.row] ?? [];
  }

  /** To the line's start too, as in the terminal that QEMU runs in. */
  private feedLine(): void {
    if (this.row === ROWS - 1) this.top++;
    this.goTo(this.row + 1, 0);
  }

  private goTo(row: number, column: number): void {
    this.row = Math.min(Math.max(row, 0), ROWS - 1);
    this.column = Math.min(Math.max(column, 0), Math.max(COLUMNS - 1, this.column));
  }

  private clear(): void {
    this.erase("J", 3);
    this.goTo(0, 0);
    this.pen = PLAIN;
  }

  private obey(command: string, parameters: string): void {
    if (parameters === "?25") this.showsCursor = command === "h";
    if (/[<-?]/.test(parameters)) return;
    const numbers = parameters.split(";").map((digits) => Number(digits) || 0);
    const [{ row, column }, count] = [this, numbers[0] || 1];
    const places: Record<string, [number, number]> = {
      A: [row - count, column],
      B: [row + count, column],
      C: [row, column + count],
      D: [row, column - count],
      E: [row + count, 0],
      F: [row - count, 0],
      G: [row, count - 1],
      H: [count - 1, (numbers[1] || 1) - 1],
      d: [count - 1, column],
      u: this.saved,
    };
    const place = places[command === "f" ? "H" : command];
    if (place) this.goTo(...place);
    else if (command === "s") this.saved = [row, column];
    else if (command === "m") this.pen = restyled(this.pen, numbers);
    else if (command === "P") this.line.splice(column, count);
    else if (command === "J" || command === "K") this.erase(command, numbers[0] ?? 0);
  }

  /** Of the screen or of the line: 0 is from the cursor on, 1 is up to it, and 2 is all. */
  private erase(command: "J" | "K", part: number): void {
    const [line, here] = [this.line, this.top + this.row];
    if (part === 1) line.fill(BLANK, 0, this.column + 1);
    else line.splice(part ? 0 : this.column);
    if (command === "K") return;
    if (part === 0) this.lines.splice(here + 1);
    else if (part === 1) for (const above of this.lines.slice(this.top, here)) above.splice(0);
    else [this.lines, this.top] = [[], 0];
  }
}

export function displayed(output: string, hasCursor: boolean): Run[] {
  const display = new Display();
  for (const token of output.matchAll(TOKEN)) display.take(token);
  return display.runs(hasCursor);
}
