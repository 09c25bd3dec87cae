import { closeSync, fstatSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import { digest } from "@/lib/protocols/hash";

export interface LogRecord {
  /** The wall clock of Hermes's process, as `2027-01-02T11:03:12.345`. */
  clock: string;
  /** The id of a row of `sessions`, if the thread had one. */
  session: string | undefined;
  text: string;
}

/** A file is known by its first line, which rotation leaves as it is. */
export interface LogPosition {
  head: string;
  offset: number;
}

interface OpenFile {
  descriptor: number;
  size: number;
  modifiedAt: number;
  head: string;
}

const CHUNK_BYTES = 256 * 1024;
const HEAD_BYTES = 256;
const LONGEST_RECORD = 16_000;
const NEWLINE = 10;
const HEADER =
  /^\uFEFF?(\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d)(?:[,.](\d{3}))? [A-Z]+ +(?:\[(.+?)\] )?[^\s:]+: ?(.*)$/s;

function bytesOf(descriptor: number, from: number, to: number): Buffer {
  const buffer = Buffer.allocUnsafe(to - from);
  return buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, from));
}

function recordIn(line: string): LogRecord | undefined {
  const [, day, time, millisecond = "000", session, text] = HEADER.exec(line) ?? [];
  return text === undefined ? undefined : { clock: `${day}T${time}.${millisecond}`, session, text };
}

/** Whole lines with the offset after each, cut to a length. A last line without its end is still being written. */
function* linesOf({ descriptor, size }: OpenFile, from: number): Generator<[string, number]> {
  let begun: Buffer = Buffer.alloc(0);
  for (let offset = from; offset < size; offset += CHUNK_BYTES) {
    const chunk = bytesOf(descriptor, offset, Math.min(size, offset + CHUNK_BYTES));
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      const line = Buffer.concat([begun, chunk.subarray(start, end)]);
      begun = Buffer.alloc(0);
      start = end + 1;
      yield [line.toString("utf8", 0, LONGEST_RECORD).replace(/\r+$/, ""), offset + start];
    }
    begun = Buffer.concat([begun, chunk.subarray(start)]).subarray(0, LONGEST_RECORD);
  }
}

function* recordsOf(file: OpenFile, from: number): Generator<[LogRecord | undefined, number]> {
  let record: LogRecord | undefined;
  let offset = from;
  for (const [line, end] of linesOf(file, from)) {
    const next = recordIn(line);
    if (next) {
      if (record) yield [record, offset];
      record = next;
    } else if (record && record.text.length < LONGEST_RECORD) record.text += `\n${line}`;
    offset = end;
  }
  if (offset > from) yield [record, offset];
}

function open(path: string): OpenFile[] {
  try {
    if (!statSync(path).isFile()) return [];
    const descriptor = openSync(path, "r");
    const { size, mtimeMs } = fstatSync(descriptor);
    const [firstLine = ""] = bytesOf(descriptor, 0, HEAD_BYTES).toString("latin1").split("\n", 1);
    return [{ descriptor, size, modifiedAt: mtimeMs, head: digest(firstLine) }];
  } catch (error) {
    // It was rotated away just now.
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return [];
    throw error;
  }
}

/** A log and its rotated copies, as far as they go at this moment. */
export class Log {
  /** Oldest first. */
  private readonly files: OpenFile[];

  constructor(
    home: string,
    readonly name: string,
  ) {
    const folder = join(home, "logs");
    const ageOf = (file: string): number => Number(file.slice(name.length + 1));
    // Newest first, so that a rotation meanwhile shows a file twice and hides none.
    this.files = (statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [])
      .filter((file) => file.replace(/\.\d+$/, "") === name)
      .sort((a, b) => ageOf(a) - ageOf(b))
      .flatMap((file) => open(join(folder, file)))
      .reverse();
  }

  /** From the start, if the file of that position is gone. */
  *after(position: LogPosition | undefined): Generator<[LogRecord | undefined, LogPosition]> {
    const first = this.files.findLastIndex(
      ({ head, size }) => head === position?.head && size >= position.offset,
    );
    for (const [index, file] of this.files.entries()) {
      if (index < first) continue;
      const from = index === first ? (position?.offset ?? 0) : 0;
      for (const [record, offset] of recordsOf(file, from)) yield [record, { head: file.head, offset }];
    }
  }

  /** The last record's clock, and when the file says that it was written. */
  lastWrite(): { clock: string; at: number } | undefined {
    const file = this.files.findLast(({ size }) => size > 0);
    if (!file) return undefined;
    const tail = [...recordsOf(file, Math.max(0, file.size - LONGEST_RECORD))];
    const clock = tail.at(-1)?.[0]?.clock;
    return clock ? { clock, at: file.modifiedAt } : undefined;
  }

  close(): void {
    for (const { descriptor } of this.files) closeSync(descriptor);
  }
}
