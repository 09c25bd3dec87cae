import { definitionsItem, optionalItem } from "@/lib/protocols/items";
import { type Json, objectOf, stringOf } from "@/lib/protocols/json";
import { itemsIn } from "./blocks";
import { attachedItems, claudeUsage, refusalIn, retriedRefusalIn } from "./claude-lines";
import { needContent, needObject } from "./fields";
import type { Call, Transcript } from "./transcript";
import { type Step, Tree } from "./tree";

/** A model call, whose reply is logged as a line for each block. The last line has the final usage. */
interface Reply {
  id: string;
  key: string;
  call: Call;
  counted: boolean;
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** One conversation in a Claude Code log: the main one, or a subagent's. */
export class ClaudeThread {
  private readonly tree: Tree;
  private readonly prompts = new Set<Step | undefined>();
  /** The steps that the latest compaction kept word for word. */
  private preserved = new Set<Step | undefined>();
  private awaitsSummary = false;
  private isChained = false;
  private route: Call = {};
  private reply: Reply | undefined;

  constructor(private readonly transcript: Transcript) {
    this.tree = new Tree(transcript);
  }

  has(uuid: unknown): boolean {
    return this.tree.stepAt(uuid) !== undefined;
  }

  follow(line: Json, key: string): void {
    this.transcript.advanceTo(line.timestamp);
    if (line.type === "user") this.hear(line, key);
    else {
      this.tree.grow(key);
      if (line.type === "assistant") this.answer(line, key);
      if (line.type === "attachment") this.attach(line, key);
      if (line.type === "system") this.note(line, key);
    }
    this.isChained ||= Boolean(line.parentUuid);
  }

  /** While the log is being written, a reply with no usage yet may still get it. */
  settle({ final }: { final: boolean }): void {
    const { reply } = this;
    if (!reply || reply.counted || !(final || reply.call.usage?.inputTokens)) return;
    reply.counted = true;
    this.transcript.call(reply.key, reply.call);
  }

  private hear(line: Json, key: string): void {
    const items = itemsIn(
      "user",
      needContent(needObject(line.message, "message").content, "message.content"),
    );
    const summary = line.isCompactSummary === true;
    const isPrompt = !summary && !line.isMeta && items.every(({ role }) => role !== "tool");
    if (isPrompt) {
      this.settle({ final: true });
      this.rewindFor(line, key);
    }
    this.tree.grow(key);
    if (isPrompt) this.prompts.add(this.tree.stepAt(key));
    // The first versions mark no boundary.
    if (summary && !this.awaitsSummary) this.compact({});
    if (summary) this.awaitsSummary = false;
    this.tree.add(this.transcript.say(key, items, { summary }));
  }

  /** Results of parallel calls branch too, and all are sent. Only a prompt that replaces a prompt goes back. */
  private rewindFor({ parentUuid }: Json, key: string): void {
    const parent = this.tree.stepAt(parentUuid);
    if (parentUuid === null && this.isChained) this.tree.returnTo(undefined, key);
    if (!parent || this.preserved.has(parent)) return;
    const branch = this.tree.branchSince(parent);
    if (branch.length === 0 || branch.some((step) => step !== parent && this.prompts.has(step)))
      this.tree.returnTo(parent, key);
  }

  private answer(line: Json, key: string): void {
    const message = needObject(line.message, "message");
    const items = itemsIn("assistant", needContent(message.content, "message.content"));
    if (line.isApiErrorMessage) {
      this.fail(key, { error: refusalIn(line) });
      return;
    }
    if (message.model !== "<synthetic>") this.count(line, message, key);
    this.tree.add(this.transcript.say(key, items));
  }

  private count(
    { requestId }: Json,
    { id: messageId, model, usage: given, stop_reason }: Json,
    key: string,
  ): void {
    const usage = claudeUsage(given);
    const id = stringOf(requestId) || stringOf(messageId) || key;
    const before = this.reply?.call.usage?.inputTokens;
    // Some relays give every reply the same id.
    const isAnother =
      this.reply?.counted && before && usage?.inputTokens && usage.inputTokens !== before && !requestId;
    this.route = { provider: stringOf(model).startsWith("claude") ? "anthropic" : undefined, model };
    if (this.reply?.id !== id || isAnother) {
      this.settle({ final: true });
      this.reply = {
        id,
        key,
        call: { ...this.route, at: this.transcript.reserve() },
        counted: this.transcript.copying,
      };
    }
    if (usage) this.reply.call.usage = usage;
    if (stop_reason) this.settle({ final: true });
  }

  private fail(key: string, { error }: Call): void {
    this.settle({ final: true });
    this.transcript.call(key, { ...this.route, error });
  }

  private attach(line: Json, key: string): void {
    const { type, systemPrompt, tools } = objectOf(line.attachment);
    if (type === "prompt_snapshot") {
      this.transcript.declare(
        "prompt",
        optionalItem("system", listOf(systemPrompt).map(stringOf).join("\n")),
      );
      this.transcript.declare(
        "tools",
        definitionsItem(listOf(tools).map((tool) => objectOf(tool).schema ?? tool)),
      );
    }
    this.tree.add(this.transcript.say(key, attachedItems(line)));
  }

  private note(line: Json, key: string): void {
    const { tree } = this;
    switch (line.subtype) {
      case "api_error":
        this.fail(key, { error: retriedRefusalIn(line) });
        break;
      case "local_command":
        tree.add(this.transcript.say(key, optionalItem("user", stringOf(line.content))));
        break;
      case "compact_boundary":
        this.compact(objectOf(line.compactMetadata));
        this.awaitsSummary = true;
        break;
      case "microcompact_boundary": {
        const cleared = new Set(listOf(objectOf(line.microcompactMetadata).compactedToolIds));
        tree.remove(
          "eviction",
          tree.messages.filter(({ role, callId }) => role === "tool" && cleared.has(callId)),
        );
      }
    }
  }

  private compact({ preservedMessages, preservedSegment }: Json): void {
    const { tree } = this;
    const { uuids } = objectOf(preservedMessages);
    const { headUuid, tailUuid } = objectOf(preservedSegment);
    const end = tree.stepAt(tailUuid)?.depth ?? 0;
    const segment = tree.branchSince(tree.stepAt(headUuid)).filter(({ depth }) => depth <= end);
    const steps = Array.isArray(uuids) ? uuids.map((uuid) => tree.stepAt(uuid)) : segment;
    const kept = new Set(steps.flatMap((step) => step?.added ?? []));
    this.preserved = new Set(steps);
    this.settle({ final: true });
    tree.remove(
      "compaction",
      tree.messages.filter((said) => !kept.has(said)),
    );
  }
}
