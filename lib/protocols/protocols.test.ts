import { describe, expect, test } from "vitest";
import { isOwnRefusal } from "@/lib/diagnose/errors/classify";
import { CHAT } from "./chat";
import { MESSAGES } from "./messages";
import { replyReader } from "./reply";
import { PROTOCOLS, protocolFor, readRequest } from "./request";
import { RESPONSES } from "./responses";

const hashes = (protocol, message) => protocol.itemsOf(message).map(({ hash }) => hash);
const image = (data) => ({ type: "image", source: { type: "base64", media_type: "image/png", data } });

/** Feeds the events a byte at a time, which splits every line and every character. */
function streamed(protocol, ...events) {
  const reader = replyReader(protocol, "text/event-stream");
  const text = events.map((event) => `data: ${JSON.stringify(event)}\r\n\r\n`).join(": ping\n\n");
  for (const byte of Buffer.from(text)) reader.push(Uint8Array.of(byte));
  return reader.reply();
}

test("a stream that opens with a byte-order mark loses no event", () => {
  const reader = replyReader(CHAT, "text/event-stream");
  const event = { choices: [{ delta: { content: "货到了" } }] };
  for (const byte of Buffer.from(`\uFEFFdata: ${JSON.stringify(event)}\n\n`))
    reader.push(Uint8Array.of(byte));
  expect(reader.reply().items).toMatchObject([{ text: "货到了" }]);
});

describe("a message's hash", () => {
  test("ignores cache markers, and whether text is a string or a block", () => {
    const marked = { cache_control: { type: "ephemeral" } };
    expect(hashes(MESSAGES, { role: "user", content: [{ type: "text", text: "hi", ...marked }] })).toEqual(
      hashes(MESSAGES, { role: "user", content: "hi" }),
    );
    expect(hashes(MESSAGES, { role: "user", content: [{ ...image("AAAA"), ...marked }] })).toEqual(
      hashes(MESSAGES, { role: "user", content: [image("AAAA")] }),
    );
  });

  test("survives a client that parses a call's arguments and writes them out again", () => {
    const call = (args, id = "1") =>
      hashes(RESPONSES, { type: "function_call", call_id: id, name: "f", arguments: args });
    expect(call('{ "b": 1, "a": "\\u4e0a" }')).toEqual(call('{"a":"上","b":1}'));
    expect(call("")).toEqual(call("{}"));
    expect(call("{}", "2")).not.toEqual(call("{}"));
  });

  test("tells media apart, which weighs no characters", () => {
    const [first, second] = ["AAAA", "BBBB"].flatMap((data) =>
      MESSAGES.itemsOf({ role: "user", content: [{ type: "text", text: "See 🚢" }, image(data)] }),
    );
    expect(first).toMatchObject({ text: "See 🚢\n[image]", chars: 5 });
    expect(first.hash).not.toBe(second.hash);
  });
});

describe("a reply", () => {
  test("from Messages counts the cache as input, and keeps what a later event leaves null", () => {
    const usage = {
      input_tokens: 10,
      cache_read_input_tokens: 500,
      cache_creation_input_tokens: 90,
      output_tokens: 1,
    };
    const reply = streamed(
      MESSAGES,
      { type: "message_start", message: { usage } },
      { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
      { type: "content_block_delta", index: 0, delta: { type: "text_delta", text: "上海 🚢" } },
      { type: "message_delta", usage: { input_tokens: null, output_tokens: 7 } },
    );
    expect(reply).toMatchObject({
      items: [{ text: "上海 🚢" }],
      usage: { inputTokens: 600, cachedTokens: 500, outputTokens: 7 },
    });
  });

  test("from Chat joins interleaved calls, ignores other choices, and has no usage unless it was sent", () => {
    const calls = (...tool_calls) => ({ choices: [{ index: 0, delta: { tool_calls } }] });
    const reply = streamed(
      CHAT,
      calls(
        { index: 0, id: "a", function: { name: "f", arguments: '{"x"' } },
        { index: 1, id: "b", function: { name: "g" } },
      ),
      { choices: [{ index: 1, delta: { content: "Another answer." } }] },
      calls({ index: 1, function: { arguments: "{}" } }, { index: 0, function: { arguments: ":1}" } }),
    );
    expect(reply.items.map(({ tool, callId, text }) => [tool, callId, text])).toEqual([
      ["f", "a", '{"x":1}'],
      ["g", "b", "{}"],
    ]);
    expect(reply.usage).toBeUndefined();
  });

  test("from DeepSeek gives its cache hits", () => {
    const usage = { prompt_tokens: 100, prompt_cache_hit_tokens: 64, completion_tokens: 2 };
    expect(CHAT.readReply({ choices: [], usage }).usage).toMatchObject({
      inputTokens: 100,
      cachedTokens: 64,
    });
  });

  test("from Responses that failed gives the error", () => {
    const error = { code: "invalid_prompt", message: "No." };
    expect(streamed(RESPONSES, { type: "response.failed", response: { error, output: [] } }).error).toEqual({
      error,
    });
  });
});

test.each(PROTOCOLS)(
  "$name understands no body without a history, and its refusal is known as ours",
  (protocol) => {
    for (const body of ["", "[]", "null", '{"messages":3,"input":3}', '{"messages":[1],"input":[null]}']) {
      expect(readRequest(protocol, body)).toBeNull();
    }
    expect(isOwnRefusal(protocol.refusal)).toBe(true);
  },
);

test("only model calls have a protocol", () => {
  expect(protocolFor("/openai/deployments/x/chat/completions")).toBe(CHAT);
  for (const path of [
    "/v1/messages/count_tokens",
    "/v1/threads/t/messages",
    "/v1/responses/compact",
    "/v1/embeddings",
  ]) {
    expect(protocolFor(path)).toBeUndefined();
  }
});
