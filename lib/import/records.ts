import { concat, NO_BYTES } from "./bytes";
import { DAMAGE, isZstd, MAGIC_BYTES, ZstdStream } from "./zstd";

const LONGEST_LINE_MIB = 32;
const LONGEST_LINE = LONGEST_LINE_MIB * 1024 * 1024;
const NEWLINE = 0x0a;
// It also drops a byte-order mark.
const UTF8 = new TextDecoder("utf-8", { fatal: true });

export interface Problem {
  /** Counted from 1, after decompression. */
  line: number;
  reason: string;
}

export type Line = Problem | { line: number; record: object; bytes: number };

/** Turns the bytes of a JSON Lines file, plain or zstd, into records. It holds one line at a time. */
export class RecordStream {
  line = 1;
  /** The file's first bytes, until there are enough to tell whether it is compressed. */
  private head: Uint8Array | undefined = NO_BYTES;
  private zstd: ZstdStream | undefined;
  private parts: Uint8Array[] = [];
  private length = 0;

  *push(chunk: Uint8Array): Generator<Line> {
    let bytes = chunk;
    if (this.head) {
      this.head = bytes = concat([this.head, chunk]);
      if (bytes.length < MAGIC_BYTES) return;
      if (isZstd(bytes)) this.zstd = new ZstdStream();
      this.head = undefined;
    }
    for (const piece of this.zstd?.push(bytes) ?? [bytes]) {
      if (piece !== DAMAGE) yield* this.split(piece);
      else {
        this.clear();
        yield { line: this.line++, reason: "the zstd data is damaged from here to the next frame" };
      }
    }
  }

  /** At the file's present end. A last line with no newline is taken if it is whole, and else awaits its rest. */
  *pause(): Generator<Line> {
    const last = this.parse();
    if (!last || "reason" in last) return;
    this.clear();
    yield last;
  }

  private *split(bytes: Uint8Array): Generator<Line> {
    for (let start = 0; start < bytes.length; ) {
      const newline = bytes.indexOf(NEWLINE, start);
      const end = newline < 0 ? bytes.length : newline;
      const wasOver = this.length > LONGEST_LINE;
      this.length += end - start;
      if (this.length <= LONGEST_LINE) this.parts.push(bytes.subarray(start, end));
      else if (!wasOver) {
        this.parts = [];
        yield { line: this.line, reason: `the line is over the limit of ${LONGEST_LINE_MIB} MiB` };
      }
      if (newline < 0) return;
      const line = this.parse();
      this.clear();
      if (line) yield line;
      this.line++;
      start = end + 1;
    }
  }

  private parse(): Line | undefined {
    const { line, parts, length: bytes } = this;
    try {
      const text = UTF8.decode(parts.length === 1 ? parts[0] : concat(parts));
      if (!/\S/.test(text)) return undefined;
      const record: unknown = JSON.parse(text);
      const isObject = typeof record === "object" && record !== null && !Array.isArray(record);
      return isObject ? { line, record, bytes } : { line, reason: "the line is not a JSON object" };
    } catch (error) {
      return { line, reason: `the line is not valid ${error instanceof SyntaxError ? "JSON" : "UTF-8"}` };
    }
  }

  private clear(): void {
    this.parts = [];
    this.length = 0;
  }
}
