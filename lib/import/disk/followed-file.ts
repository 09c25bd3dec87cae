import { createReadStream, type Stats } from "node:fs";
import { buffer } from "node:stream/consumers";
import { type ImportTarget, LogImport } from "../log-import";

/** This much of what was read last is compared, to tell a file that grew from one that was written anew. */
const MARK_BYTES = 1024;

/** A file on disk, and how much of it has been imported. */
export class FollowedFile {
  private reading: LogImport | undefined;
  private offset = 0;
  private mark = Buffer.alloc(0);
  private seen: Stats | undefined;
  /** It holds for the rest of a file that is still being copied in. */
  private liveFrom = 0;

  constructor(
    private readonly path: string,
    private readonly target: ImportTarget,
  ) {}

  async importHistory(stats: Stats, wasChosen: boolean): Promise<void> {
    this.seen = stats;
    // Most old logs are never written to again, so this reading's state is not kept.
    const reading = this.startOver();
    await reading.take(this.chunksTo(stats.size));
    reading.reportIfUnrecognised(wasChosen);
  }

  /** Imports what has been written since the last look. If the whole file is new, it is live only from `liveFrom`. */
  async catchUp(stats: Stats, liveFrom: number): Promise<void> {
    const { seen } = this;
    if (seen?.ino === stats.ino && seen.size === stats.size && seen.ctimeMs === stats.ctimeMs) return;
    this.seen = stats;
    const hasGrown = seen?.ino === stats.ino && (await this.isMarkInPlace());
    if (!hasGrown || this.offset === 0) this.liveFrom = liveFrom;
    this.reading = hasGrown ? (this.reading ?? (await this.recall())) : this.startOver();
    if (!this.reading.isForeign) await this.reading.take(this.chunksTo(stats.size), this.liveFrom);
  }

  /** The server ignores the events that it already has. */
  private startOver(): LogImport {
    this.offset = 0;
    this.mark = Buffer.alloc(0);
    return new LogImport(this.path, this.target);
  }

  private async recall(): Promise<LogImport> {
    const { offset } = this;
    const reading = this.startOver();
    return reading.recall(this.chunksTo(offset)).then(
      () => reading,
      () => this.startOver(),
    );
  }

  private async *chunksTo(end: number): AsyncGenerator<Uint8Array> {
    if (end <= this.offset) return;
    for await (const chunk of createReadStream(this.path, { start: this.offset, end: end - 1 })) {
      this.offset += chunk.length;
      const tail = Buffer.concat([this.mark, chunk.subarray(-MARK_BYTES)]);
      this.mark = tail.subarray(-MARK_BYTES);
      yield chunk;
    }
  }

  private async isMarkInPlace(): Promise<boolean> {
    if (this.offset === 0) return true;
    const range = { start: this.offset - this.mark.length, end: this.offset - 1 };
    const present = await buffer(createReadStream(this.path, range)).catch(() => undefined);
    return present?.equals(this.mark) ?? false;
  }
}
