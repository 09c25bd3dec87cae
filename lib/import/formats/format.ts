import type { AgentEventInput } from "@/lib/contract/events";
import type { Json } from "@/lib/protocols/json";

/** Follows one session's log. It keeps ids and sizes, and none of the text. */
export interface SessionReader {
  /** Takes the next parsed line. For a malformed one it throws, and can still be given the rest. */
  read(record: unknown): AgentEventInput[];
  /** What is held back for a later line to settle. It may be called at every pause, and `read` again after it. */
  flush(): AgentEventInput[];
}

export interface ReaderOptions {
  /** `file` unless given. */
  via?: "file" | "plugin";
  /** The file's name or path. Some logs name their session nowhere else. */
  path?: string;
  /** The model's window, for a caller that knows what the log does not say. */
  contextWindow?: () => number | undefined;
}

export interface SessionFormat {
  /** The program that writes it, as the gateway names that client. */
  name: "dsh" | "pi" | "codex" | "claude-code";
  /** Whether this line shows the format. The first line usually does. */
  recognises(record: unknown): boolean;
  /** For a log whose first line is unreadable. It is left out where every line names the session. */
  lostHeader?: {
    /** Whether this later line shows the format. */
    isShownBy(record: Json): boolean;
    /** Finds the session's id in the path that the program gives a log. */
    idInPath: RegExp;
    standIn(id: string): Json;
  };
  /** The reader is given every line, from the first. */
  open(options?: ReaderOptions): SessionReader;
}
