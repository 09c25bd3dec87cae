import { createHmac, randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { Reporter } from "@/test/reporter";
import { ADMIN_KEY, serverForFile } from "@/test/server";

const server = serverForFile();

const setUp = (key) =>
  fetch(`${server.url}/api/webhooks/hermes`, { headers: { authorization: `Bearer ${key}` } });
const sign = (secret, body) => `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;

/** A Hermes with one session, which fires a hook every second. */
async function hermes() {
  const { key, api, id } = await server.key("agent");
  const { url, secret } = await (await setUp(key)).json();
  const operator = new Reporter(server, api, {});
  operator.clock = Date.now() - 600_000;
  const bodyOf = (hook, extra = {}, top = {}) => {
    operator.clock += 1000;
    return JSON.stringify({
      hook_event_name: hook,
      tool_name: null,
      tool_input: null,
      session_id: operator.externalId,
      extra: { platform: "weixin", model: "deepseek-chat", provider: "deepseek", ...extra },
      delivery_id: randomUUID().replaceAll("-", ""),
      timestamp: new Date(operator.clock).toISOString().replace("Z", "417Z"),
      ...top,
    });
  };
  const post = async (body, signature = sign(secret, body), to = url) => {
    const reply = await fetch(to, { method: "POST", body, headers: { "x-hermes-signature-256": signature } });
    return { status: reply.status, ...(await reply.json()) };
  };
  return { id, key, api, url, secret, operator, bodyOf, post, fire: (...hook) => post(bodyOf(...hook)) };
}

const usage = { input_tokens: 200, cache_read_tokens: 1000, output_tokens: 30, prompt_tokens: 1200 };

test("without prompt_tokens, the prompt is the fresh and the cached tokens together", async () => {
  const { fire, operator } = await hermes();
  await fire("post_api_request", { usage: { ...usage, prompt_tokens: undefined, cache_write_tokens: 50 } });
  expect((await operator.session()).weight.tokens).toBe(1250);
});

test("a turn becomes messages, calls and tokens, and a refusal poisons it", async () => {
  const { fire, operator } = await hermes();
  await fire("pre_llm_call", { user_message: "查一下港口新闻", conversation_history: [] });
  await fire("post_api_request", {
    usage,
    context_length: 128_000,
    assistant_tool_call_count: 1,
    response: { assistant_message: { content: "One moment." } },
  });
  const call = { tool_name: "web_search", tool_input: { query: "port" } };
  await fire("post_tool_call", { result: "All quiet.", tool_call_id: "call_1" }, call);
  await fire("post_api_request", { usage, response: { assistant_message: { content: "Nothing new." } } });
  await fire("post_llm_call", { assistant_response: "Nothing new." });
  expect(await fire("on_session_end", { completed: true })).toMatchObject({ status: 200, accepted: 0 });

  expect((await operator.messages()).map(({ role, text }) => [role, text])).toEqual([
    ["user", "查一下港口新闻"],
    ["assistant", "One moment."],
    ["assistant", '{"query":"port"}'],
    ["tool", "All quiet."],
    ["assistant", "Nothing new."],
  ]);
  expect(await operator.session()).toMatchObject({
    channel: "weixin",
    status: "active",
    sources: ["webhook"],
    weight: { tokens: 1200 },
    contextWindow: 128_000,
    waitingSince: null,
  });

  await fire("pre_llm_call", { user_message: [{ type: "text", text: "And this?" }, { type: "image_url" }] });
  const message = "Error code: 400 - {'error': {'message': 'Content Exists Risk', 'param': None}}";
  await fire("api_request_error", { status_code: 400, error: { type: "BadRequestError", message } });
  expect(await operator.session()).toMatchObject({ health: "poisoned", messageCount: 6 });
  await fire("on_session_finalize", { reason: "new_session" });
  expect((await operator.session()).status).toBe("ended");
});

test("a turn that opens with a shorter history brings the weight down, once", async () => {
  const { fire, post, bodyOf, operator } = await hermes();
  await fire("post_tool_call", { result: "x".repeat(5000) }, { tool_name: "terminal" });
  const history = ["A summary.", "Go on."].map((content) => ({ role: "user", content }));
  const turn = bodyOf("pre_llm_call", { user_message: "Go on.", conversation_history: history });
  expect(await post(turn)).toMatchObject({ accepted: 2 });
  expect(await post(turn)).toMatchObject({ accepted: 0 });
  expect((await operator.session()).weight.chars).toBe("A summary.Go on.".length);
});

test("only a fresh delivery, signed with the secret of a live agent key, is taken", async () => {
  const { id, key, url, secret, post, bodyOf, fire, operator } = await hermes();
  const other = await hermes();
  const body = bodyOf("pre_llm_call", { user_message: "Hello" });
  for (const signature of [
    "",
    "sha256=00",
    sign(other.secret, body),
    sign(key, body),
    sign(secret, `${body} `),
  ])
    expect((await post(body, signature)).status).toBe(401);
  for (const to of [other.url, url.replace(id, randomUUID()), url.replace(id, "hermes")])
    expect((await post(body, undefined, to)).status).toBe(401);
  expect((await post("{")).status).toBe(400);
  const stale = await fire("pre_llm_call", {}, { timestamp: new Date(Date.now() - 7_200_000).toISOString() });
  expect(stale.error.message).toMatch(/^timestamp: .* clocks/);
  expect(await operator.lineage()).toEqual([]);
  expect([(await setUp(ADMIN_KEY)).status, (await setUp(secret)).status]).toEqual([403, 401]);

  expect(await post(body)).toEqual({ status: 200, accepted: 1, duplicates: 0, rejected: [] });
  expect(await post(body)).toMatchObject({ accepted: 0, duplicates: 1 });
  await server.admin("DELETE /keys/:id", { params: { id } });
  expect((await post(body)).status).toBe(401);
});

test("beside the connector, deliveries join its session and add only what it lacks", async () => {
  const { api, fire, operator } = await hermes();
  const row = { session_id: `20270102_${randomUUID().slice(0, 8)}` };
  await api("GET /directives", { query: { enforcer: "hermes", via: "connector", can: "rebuild" } });
  await fire("pre_llm_call", { user_message: "Hello" }, row);
  await operator.user("Hello", { via: "connector", alias: row.session_id }).send();
  await fire("post_api_request", { usage }, row);
  await fire("post_llm_call", { assistant_response: "Hi." }, row);
  await operator.assistant("Hi.", { via: "connector" }).send();

  const session = await operator.session();
  expect(session).toMatchObject({
    messageCount: 2,
    weight: { tokens: 1200 },
    sources: ["connector", "webhook"],
  });
  expect((await server.admin("GET /sessions", { query: { agent: session.agent } })).items).toHaveLength(1);
});
