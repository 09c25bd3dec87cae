import type { Delivered } from "@/lib/connectors/deliver";
import type { AgentEventInput } from "@/lib/contract/events";
import { counted, figure } from "@/lib/text/phrases";

export interface ImportProblem {
  path: string;
  line?: number;
  reason: string;
}

export type ImportedSession = Pick<AgentEventInput, "agent" | "session">;

interface Watcher {
  onProblem(problem: ImportProblem): void;
  onProgress(): void;
}

export function describeProblem({ path, line, reason }: ImportProblem): string {
  return `${path}${line ? `:${line}` : ""}: ${reason}`;
}

/** What an import has done so far. */
export class Tally {
  readonly logs = new Set<string>();
  readonly sessions = new Map<string, ImportedSession>();
  accepted = 0;
  duplicates = 0;
  problems = 0;
  private bytesRead = 0;
  private bytesDone = 0;

  constructor(
    private readonly totalBytes: number,
    private readonly watcher: Watcher,
  ) {}

  /** From 0 to 1. */
  get share(): number {
    return Math.min(1, (this.bytesDone + this.bytesRead) / Math.max(1, this.totalBytes));
  }

  get summary(): string {
    const known = this.duplicates > 0 ? `, ${figure(this.duplicates)} already there` : "";
    return `${counted(this.sessions.size, "session")} in ${counted(this.logs.size, "file")}: ${counted(this.accepted, "new event")}${known}`;
  }

  addBytes(count: number): void {
    this.bytesRead += count;
    this.watcher.onProgress();
  }

  /** A file that is no log counts in full, though only its opening was read. */
  finishFile(size: number): void {
    this.bytesDone += size;
    this.bytesRead = 0;
  }

  addEvent({ agent, session }: AgentEventInput): void {
    this.sessions.set(`${agent}\n${session}`, { agent, session });
  }

  addBatch({ accepted, duplicates }: Delivered): void {
    this.accepted += accepted;
    this.duplicates += duplicates;
    this.watcher.onProgress();
  }

  addProblem(problem: ImportProblem): void {
    this.problems++;
    this.watcher.onProblem(problem);
  }
}
