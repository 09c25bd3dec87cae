import { SECOND } from "@/lib/runtime/time";

const ERASE_LINE = "\r\x1b[K";

/** On a terminal, one line that is redrawn. In a pipe or a log, a plain line now and then. */
export class ProgressLine {
  private readonly isTerminal = process.stderr.isTTY;
  private readonly everyMs = this.isTerminal ? SECOND / 10 : 5 * SECOND;
  private shownAt = Number.NEGATIVE_INFINITY;

  update(describe: () => string): void {
    if (performance.now() - this.shownAt < this.everyMs) return;
    this.shownAt = performance.now();
    const width = (process.stderr.columns || 80) - 1;
    process.stderr.write(this.isTerminal ? ERASE_LINE + describe().slice(0, width) : `${describe()}\n`);
  }

  /** Makes way for other output. */
  clear(): void {
    if (this.isTerminal) process.stderr.write(ERASE_LINE);
  }
}
