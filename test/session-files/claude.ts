import { type Call, CWD, type LogOptions, SessionLog, type Tokens, textBlocks } from "./log";

export class ClaudeLog extends SessionLog {
  /** The line that the next one follows. */
  leaf: string | null = null;
  private readonly common: object;

  constructor(id: string, options: LogOptions) {
    super(id, options);
    this.common = { isSidechain: false, sessionId: id, cwd: CWD, ...options.header };
  }

  add(type: string, fields: object) {
    const uuid = `${this.id}-${this.count}`;
    this.records.push({
      parentUuid: this.leaf,
      ...this.common,
      type,
      uuid,
      timestamp: this.tick(),
      ...fields,
    });
    this.leaf = uuid;
    return this;
  }

  user(text: string) {
    return this.add("user", { message: { role: "user", content: text } });
  }

  fails(status: number, body: string) {
    const content = textBlocks(`API Error: ${status} ${body || "status code (no body)"}`);
    const message = { role: "assistant", model: "<synthetic>", content, usage: { input_tokens: 0 } };
    return this.add("assistant", { message, isApiErrorMessage: true });
  }

  compacts(summary: string, compactMetadata: object = {}) {
    this.add("system", { subtype: "compact_boundary", parentUuid: null, compactMetadata });
    return this.add("user", { message: { role: "user", content: summary }, isCompactSummary: true });
  }

  /** A line for each block, of which only the last has the final count of output. */
  protected reply(said: string | Call, { input, cached, output }: Required<Tokens>) {
    const block =
      typeof said === "string"
        ? { type: "text", text: said }
        : { type: "tool_use", id: said.id, name: said.tool, input: said.args };
    const reply = { id: `msg_${this.count}`, role: "assistant", model: "claude-sonnet-4-5" };
    const usage = {
      input_tokens: 0,
      cache_creation_input_tokens: input - cached,
      cache_read_input_tokens: cached,
    };
    const thinking = [{ type: "thinking", thinking: "", signature: "c2lnbmVk" }];
    this.add("assistant", {
      message: { ...reply, content: thinking, usage: { ...usage, output_tokens: 1 } },
    });
    const final = { content: [block], stop_reason: "end_turn", usage: { ...usage, output_tokens: output } };
    this.add("assistant", { message: { ...reply, ...final } });
  }

  protected answer({ id }: Call, content: string) {
    this.add("user", {
      message: { role: "user", content: [{ type: "tool_result", tool_use_id: id, content }] },
    });
  }
}
