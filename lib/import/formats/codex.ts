import { optionalItem } from "@/lib/protocols/items";
import { countOf, isObject, type Json, objectOf, stringOf } from "@/lib/protocols/json";
import { CodexCalls } from "./codex-calls";
import { CodexCopies } from "./codex-copies";
import { CodexHistory, codexItems } from "./codex-history";
import { checkTime, needObject, needText, timeOf } from "./fields";
import type { SessionFormat } from "./format";
import { Transcript } from "./transcript";

const WITH_PAYLOAD = /^(?:session_meta|response_item|compacted|turn_context|token_usage_record|event_msg)$/;

/** Until September 2025 a log was a bare header, then bare items. */
function isBareHeader(line: Json): boolean {
  const { type, id, timestamp } = line;
  return (
    type === undefined && typeof id === "string" && typeof timestamp === "string" && "instructions" in line
  );
}

function unwrap(line: Json, isBare: boolean): [type: unknown, payload: Json] {
  if (isBareHeader(line)) return ["session_meta", line];
  if (WITH_PAYLOAD.test(stringOf(line.type))) return [line.type, needObject(line.payload, "payload")];
  return isBare && line.type ? ["response_item", line] : [line.type, objectOf(line.payload)];
}

class CodexLog {
  readonly calls: CodexCalls;
  private readonly history: CodexHistory;
  private isOpen = false;
  private isBare = false;
  private copies: CodexCopies | undefined;
  private time = 0;
  private readonly seenAtTime = new Map<string, number>();

  constructor(private readonly transcript: Transcript) {
    this.calls = new CodexCalls(transcript);
    this.history = new CodexHistory(transcript);
  }

  follow(line: Json): void {
    this.isBare ||= isBareHeader(line);
    const [type, payload] = unwrap(line, this.isBare);
    if (type === "response_item") checkTime(line.timestamp);
    const time = timeOf(line.timestamp) ?? this.time;
    this.transcript.copying = this.copies?.includes(line, payload, time, time - this.time) ?? false;
    this.transcript.advanceTo(line.timestamp);
    const kind = stringOf(type === "event_msg" ? payload.type : type);
    const key = this.keyFor(kind, time);

    if (type === "session_meta") this.open(payload);
    else if (type === "response_item" && !objectOf(line.metadata).compaction_output) this.hear(key, payload);
    else this.note(kind, key, payload);
  }

  /** Older logs number no lines, and an upgrade adds some, so a record is named by its time and kind. */
  private keyFor(kind: string, time: number): string {
    if (time > this.time) this.seenAtTime.clear();
    this.time = Math.max(this.time, time);
    const count = this.seenAtTime.get(kind) ?? 0;
    this.seenAtTime.set(kind, count + 1);
    return `${this.time}:${kind}:${count}`;
  }

  private open(meta: Json): void {
    // A later one is the parent's, copied, or this thread's again.
    if (this.isOpen) return;
    const spawn = objectOf(objectOf(objectOf(meta.source).subagent).thread_spawn);
    const parent = meta.parent_thread_id ?? spawn.parent_thread_id ?? meta.forked_from_id;
    this.transcript.name(needText(meta.id, "payload.id"), { parent, cwd: meta.cwd });
    this.transcript.entitle(meta.agent_nickname ?? spawn.agent_nickname);
    this.isOpen = true;
    // With a `history_base`, a fork points to its parent's log and copies nothing.
    if (meta.history_base) this.calls.inheritTotal();
    else if (parent) this.copies = new CodexCopies(meta);
    this.calls.describe({ provider: meta.model_provider });
    this.transcript.declare("prompt", optionalItem("system", objectOf(meta.base_instructions).text));
  }

  private hear(key: string, item: Json): void {
    const items = codexItems(item);
    const role = item.type === "reasoning" ? "reasoning" : items[0]?.role;
    if (role) this.calls.hear(role);
    this.history.add(key, items);
  }

  private note(kind: string, key: string, payload: Json): void {
    const { calls, history } = this;
    switch (kind) {
      case "turn_context":
      case "task_started":
      case "turn_started":
        calls.describe({ model: payload.model, window: payload.model_context_window });
        calls.begin();
        break;
      case "thread_settings_applied": {
        const { model, model_provider_id: provider } = objectOf(payload.thread_settings);
        calls.describe({ model, provider });
        break;
      }
      case "token_usage_record":
        calls.readRecord(key, payload);
        break;
      case "token_count":
        calls.readTotal(key, payload);
        break;
      case "error":
        calls.fail(key, payload);
        break;
      case "task_complete":
      case "turn_complete":
        if (isObject(payload.error)) calls.fail(key, payload.error);
        else calls.endTurn(key);
        calls.begin();
        break;
      case "compacted":
        calls.settle(true);
        history.compact(key, payload);
        break;
      case "thread_rolled_back":
        history.rollBack(key, countOf(payload.num_turns) ?? 0);
        break;
      case "inter_agent_communication":
        calls.hear("user");
        history.add(key, optionalItem("user", payload.content));
        break;
      case "thread_name_updated":
        this.transcript.entitle(payload.thread_name);
    }
  }
}

export const CODEX: SessionFormat = {
  name: "codex",
  recognises(record) {
    const line = objectOf(record);
    return (line.type === "session_meta" && isObject(line.payload)) || isBareHeader(line);
  },
  lostHeader: {
    isShownBy: ({ type, payload }) => WITH_PAYLOAD.test(stringOf(type)) && isObject(payload),
    idInPath: /rollout-\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-([^\\/.]+)\.jsonl(?:\.zst)?$/,
    standIn: (id) => ({ type: "session_meta", payload: { id } }),
  },
  open(options = {}) {
    const transcript = new Transcript(options);
    const log = new CodexLog(transcript);
    return transcript.readerOf(
      (line) => log.follow(line),
      () => log.calls.settle(),
    );
  },
};
