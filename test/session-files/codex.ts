import { type Call, CWD, type LogOptions, SessionLog, type Tokens, textBlocks } from "./log";

export class CodexLog extends SessionLog {
  private total = 0;
  private unreported: object | undefined;

  constructor(id: string, options: LogOptions) {
    super(id, options);
    this.add("session_meta", { id, cwd: CWD, model_provider: "openai", ...options.header });
  }

  add(type: string, payload: object) {
    this.records.push({ timestamp: this.tick(), type, payload });
    return this;
  }

  user(text: string) {
    this.add("event_msg", { type: "task_started", model_context_window: 258_400 });
    this.add("turn_context", { model: "gpt-5" });
    this.add("response_item", { type: "message", role: "user", content: textBlocks(text, "input_text") });
    return this.add("event_msg", { type: "user_message", message: text });
  }

  fails(status: number, body: string) {
    const message =
      status === 400 && body.startsWith("{") ? body : `unexpected status ${status} Refused: ${body}`;
    return this.add("event_msg", { type: "task_complete", error: { message, codex_error_info: "other" } });
  }

  compacts(summary: string) {
    const item = { type: "message", role: "user", content: textBlocks(summary, "input_text") };
    return this.add("compacted", { message: summary, replacement_history: [item] });
  }

  protected reply(said: string | Call, { input, cached, output }: Required<Tokens>) {
    const item =
      typeof said === "string"
        ? { type: "message", role: "assistant", content: textBlocks(said, "output_text") }
        : { type: "function_call", call_id: said.id, name: said.tool, arguments: JSON.stringify(said.args) };
    this.unreported = { input_tokens: input, cached_input_tokens: cached, output_tokens: output };
    this.total += input;
    this.add("response_item", item).add("token_usage_record", { thread_id: this.id, usage: this.unreported });
    if (typeof said === "string") this.reportTotal().add("event_msg", { type: "task_complete" });
  }

  protected answer({ id }: Call, output: string) {
    this.add("response_item", { type: "function_call_output", call_id: id, output }).reportTotal();
  }

  private reportTotal() {
    const info = { total_token_usage: { input_tokens: this.total }, last_token_usage: this.unreported };
    return this.add("event_msg", { type: "token_count", info });
  }
}
