import type { AgentEventInput } from "@/lib/contract/events";
import { isObject, type Json, objectOf, stringOf } from "@/lib/protocols/json";
import { ClaudeThread } from "./claude-thread";
import { checkTime, lastPartOf, needObject, needText, timeOf } from "./fields";
import type { ReaderOptions, SessionFormat, SessionReader } from "./format";
import { Transcript } from "./transcript";

const SESSION_FILE = /^([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\.jsonl/;
/** Side calls, whose files repeat the whole conversation with nothing to mark it as a copy. */
const REPLAYING_AGENT = /^a(?:compact|side_question|prompt_suggestion)-/;
const SPOKEN = /^(?:user|assistant)$/;

interface Conversation {
  id: string;
  transcript: Transcript;
  thread: ClaudeThread;
  reader: SessionReader;
}

/** Sorts a log's lines into its session and its subagents, and tells its own from those that a fork copied. */
class ClaudeLog implements SessionReader {
  private readonly conversations = new Map<string, Conversation>();
  /** A fork's first lines can carry its parent's id, so the file's name is the better witness. */
  private readonly named: string | undefined;
  private session: string | undefined;
  private title: { text: unknown; isCustom: boolean } | undefined;
  /** When the first prompt was queued, if that was logged before any message. */
  private openedAt: number | undefined;
  private promptIsCopy = false;
  private hasOwnReply = false;
  private unnamed = 0;

  constructor(private readonly options: ReaderOptions) {
    this.named = SESSION_FILE.exec(lastPartOf(options.path ?? ""))?.[1];
    this.session = this.named;
  }

  read(record: unknown): AgentEventInput[] {
    const line = this.withUuid(needObject(record, "the line"));
    this.session ??= stringOf(line.sessionId) || undefined;
    if (REPLAYING_AGENT.test(stringOf(line.agentId))) return [];
    if (SPOKEN.test(stringOf(line.type))) {
      needText(line.uuid, "uuid");
      checkTime(line.timestamp);
    }
    if (typeof line.uuid !== "string") {
      this.note(line);
      return [];
    }
    const session = needText(this.session, "sessionId");
    const { id, transcript, thread, reader } = this.conversationOf(line, session);
    // A resumed session can write earlier lines again.
    if (thread.has(line.uuid)) return [];
    const isMain = id === session;
    transcript.name(id, { parent: isMain ? this.followCopies(line, transcript) : session, cwd: line.cwd });
    if (isMain) transcript.entitle(this.title?.text);
    else transcript.copying = stringOf(line.requestSessionId ?? session) !== session;
    return reader.read(line);
  }

  flush(): AgentEventInput[] {
    return [...this.conversations.values()].flatMap(({ reader }) => reader.flush());
  }

  /** A log that has been through a filter may have no ids. Its lines are then named by their position. */
  private withUuid(line: Json): Json {
    const needsOne = SPOKEN.test(stringOf(line.type)) || line.subtype === "compact_boundary";
    return needsOne && line.uuid === undefined ? { ...line, uuid: `line${++this.unnamed}` } : line;
  }

  private note({ type, timestamp, customTitle, aiTitle, summary, leafUuid }: Json): void {
    if (type === "queue-operation" && this.conversations.size === 0) this.openedAt ??= timeOf(timestamp);
    if (type === "custom-title") this.title = { text: customTitle, isCustom: true };
    if (this.title?.isCustom) return;
    if (type === "ai-title") this.title = { text: aiTitle, isCustom: false };
    // A summary may be of another session in the same project.
    if (type === "summary" && this.holding(leafUuid)) this.title = { text: summary, isCustom: false };
  }

  /** Gives the session that the log was forked from, if this line names it. Each version marks a copy differently. */
  private followCopies(line: Json, transcript: Transcript): unknown {
    const origins = [
      objectOf(line.forkedFrom).sessionId,
      line.requestSessionId,
      this.named && line.sessionId,
    ];
    const origin = origins.find((id) => id && id !== this.session);
    const isEarlier = (timeOf(line.timestamp) ?? Number.POSITIVE_INFINITY) < (this.openedAt ?? 0);
    if (line.type === "user") this.promptIsCopy = origin !== undefined;
    transcript.copying = origin !== undefined || this.promptIsCopy || isEarlier;
    if (line.type === "assistant" && !transcript.copying) this.hasOwnReply = true;
    return this.hasOwnReply ? undefined : origin;
  }

  private holding(uuid: unknown): Conversation | undefined {
    return [...this.conversations.values()].find(({ thread }) => thread.has(uuid));
  }

  /** Before subagents had files and ids, their lines lay among the session's, each chain from a root of its own. */
  private conversationOf({ isSidechain, agentId, uuid, parentUuid }: Json, session: string): Conversation {
    const chain = isSidechain && !agentId ? this.holding(parentUuid) : undefined;
    if (chain && chain.id !== session) return chain;
    const id = isSidechain ? `${session}:${stringOf(agentId) || uuid}` : session;
    const conversation = this.conversations.get(id) ?? this.begin(id);
    this.conversations.set(id, conversation);
    return conversation;
  }

  private begin(id: string): Conversation {
    const transcript = new Transcript(this.options);
    const thread = new ClaudeThread(transcript);
    const reader = transcript.readerOf(
      (line) => thread.follow(line, stringOf(line.uuid)),
      () => thread.settle({ final: false }),
    );
    return { id, transcript, thread, reader };
  }
}

export const CLAUDE_CODE: SessionFormat = {
  name: "claude-code",
  recognises(record) {
    const { type, sessionId, uuid, leafUuid, snapshot, message } = objectOf(record);
    if (type === "summary") return typeof leafUuid === "string";
    if (type === "file-history-snapshot") return snapshot !== undefined;
    if (typeof sessionId !== "string") return false;
    if (SPOKEN.test(stringOf(type)) && isObject(message)) return true;
    return type === "queue-operation" || (Boolean(type) && typeof uuid === "string");
  },
  open: (options = {}) => new ClaudeLog(options),
};
