import { MINUTE, SECOND } from "@/lib/runtime/time";
import type { ImportTarget } from "../log-import";
import { type Found, findFiles } from "./find";
import { FollowedFile } from "./followed-file";

/** Some file systems round a file's time down by this much. */
const CLOCK_GRAIN_MS = 2 * SECOND;
/** An agent writes a line sooner than this after its time. A new file that holds older ones is a copy. */
const WRITING_LAG_MS = 10 * MINUTE;

/** Imports what some paths hold, and can then keep up with them. */
export class DiskImport {
  private files = new Map<string, FollowedFile>();
  private readonly startedAt = Date.now();
  private readonly unreadable = new Set<string>();
  private lookedAt = this.startedAt;
  private lookMs = 0;

  constructor(
    private readonly paths: string[],
    private readonly target: ImportTarget,
  ) {}

  async importHistory({ files, problems }: Found, willWatch: boolean): Promise<void> {
    this.reportOnce(problems);
    for (const { path, stats, wasChosen } of files) {
      const file = new FollowedFile(path, this.target);
      // An agent may be about to write its first line.
      await file.importHistory(stats, wasChosen && !(willWatch && stats.size === 0));
      this.target.tally.finishFile(stats.size);
      if (willWatch) this.files.set(path, file);
    }
  }

  /** One look for new files and new lines. */
  async catchUp(): Promise<void> {
    const liveFrom = this.lookedAt - WRITING_LAG_MS;
    this.lookedAt = Date.now();
    const { files, problems } = await findFiles(this.paths);
    this.lookMs = Date.now() - this.lookedAt;
    this.reportOnce(problems);
    const present = new Map<string, FollowedFile>();
    for (const { path, stats } of files) {
      const file = this.files.get(path) ?? new FollowedFile(path, this.target);
      present.set(path, file);
      const wasMovedHere = !this.files.has(path) && stats.mtimeMs < this.startedAt - CLOCK_GRAIN_MS;
      await (wasMovedHere ? file.importHistory(stats, false) : file.catchUp(stats, liveFrom));
    }
    this.files = present;
  }

  /** Until the next look. A large tree is looked at less often, so that watching it stays cheap. */
  get restMs(): number {
    return Math.min(30 * SECOND, Math.max(SECOND, 10 * this.lookMs));
  }

  private reportOnce(problems: Found["problems"]): void {
    for (const problem of problems.filter(({ path }) => !this.unreadable.has(path))) {
      this.unreadable.add(problem.path);
      this.target.tally.addProblem(problem);
    }
  }
}
