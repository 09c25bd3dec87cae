import { once } from "node:events";
import { request as httpRequest } from "node:http";
import { buffer } from "node:stream/consumers";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { afterAll, describe, expect, test, vi } from "vitest";
import { listenOnLoopback } from "@/lib/demo/loopback";
import { PROVIDER_KEY } from "@/test/chat-app";
import { gatewayForFile } from "@/test/gateway";
import { eventually } from "@/test/sdk-agent";
import { zstdFrame } from "@/test/zstd";

const MIB = 1024 * 1024;
const REPLY = {
  choices: [{ message: { role: "assistant", content: "Noted." } }],
  usage: { prompt_tokens: 7 },
};
const HELLO = { messages: [{ role: "user", content: "Hello" }] };
const chunk = (content) => `data: ${JSON.stringify({ choices: [{ index: 0, delta: { content } }] })}\n\n`;

/** An upstream that shows exactly what it was sent, and answers as each test says. */
const received = [];
const respond = vi.fn((response) =>
  response.setHeader("content-type", "application/json").end(JSON.stringify(REPLY)),
);
const upstream = await listenOnLoopback(async (request, response) => {
  const { method, url, headers } = request;
  received.push({ method, url, headers, body: await buffer(request) });
  respond(response);
});
afterAll(() => upstream.close());

const { shared, agent } = gatewayForFile({}, () => ({
  upstreams: {
    fake: { baseUrl: `${upstream.url}/base`, apiKeyEnv: "FAKE_KEY" },
    keyless: { baseUrl: upstream.url, apiKeyEnv: "UNSET_KEY" },
    closed: { baseUrl: "http://127.0.0.1:9" },
  },
}));

/** Resolves to the upstream's side of the next call, once its stream has begun. */
const nextStream = () =>
  new Promise((resolve) =>
    respond.mockImplementationOnce((response) =>
      resolve(response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders() ?? response),
    ),
  );

/** `fetch` would tidy the path, and refuses some headers. */
async function rawStatus(path, headers) {
  const [response] = await once(httpRequest(shared.server.url, { path, headers }).end(), "response");
  return response.resume().statusCode;
}

describe("keys", () => {
  test("ours never reach the provider, whose own is the client's or else the server's", async () => {
    const { key, post } = await agent();
    const sentWith = async (headers) => {
      expect((await post(HELLO, { cookie: "dashboard=1", ...headers })).status).toBe(200);
      const sent = received.at(-1).headers;
      expect(JSON.stringify(sent)).not.toMatch(/sw_|sessionward|cookie/);
      return [sent.authorization, sent["x-api-key"]];
    };
    const serverKey = `Bearer ${PROVIDER_KEY}`;

    expect(await sentWith({ authorization: "Bearer sk-the-clients-own" })).toEqual([
      "Bearer sk-the-clients-own",
      undefined,
    ]);
    expect(await sentWith({ authorization: `Bearer ${key}` })).toEqual([serverKey, undefined]);
    expect(await sentWith({ "x-sessionward-key": "", authorization: `Bearer ${key}` })).toEqual([
      serverKey,
      undefined,
    ]);
    expect(await sentWith({ "x-sessionward-key": "", "x-api-key": key })).toEqual([undefined, PROVIDER_KEY]);
  });

  test("nor do they by way of another header, the query or a redirect", async () => {
    const { key, url, headers, post } = await agent();
    await fetch(`${url}/v1/models?key=${key}&page=2&api-key=${key}`, {
      headers: { ...headers, "x-copy": key },
    });
    expect(received.at(-1).url).toBe("/base/v1/models?page=2");
    expect(JSON.stringify(received.at(-1).headers)).not.toContain(key);

    respond.mockImplementationOnce((response) =>
      response.writeHead(307, { location: `${upstream.url}/elsewhere` }).end(),
    );
    expect(await (await post(HELLO)).json()).toMatchObject({ error: { code: "upstream_redirected" } });
    expect(received.at(-1).url).not.toBe("/elsewhere");
  });

  test("a provider key that an error repeats reaches neither the agent nor a table", async () => {
    const { post, operator } = await agent();
    respond.mockImplementationOnce((response) =>
      response.writeHead(401).end(`Incorrect API key provided: ${PROVIDER_KEY}`),
    );
    const response = await post(HELLO);
    expect([response.status, await response.text()]).toEqual([
      401,
      `Incorrect API key provided: ${"*".repeat(PROVIDER_KEY.length)}`,
    ]);

    await eventually(async () =>
      expect((await operator.session()).lastError).toMatchObject({
        class: "auth",
        body: expect.stringContaining("****"),
      }),
    );
    respond.mockImplementationOnce((response) =>
      response.writeHead(401).end("Incorrect API key provided: sk-the-clients-own"),
    );
    await post(HELLO, { authorization: "Bearer sk-the-clients-own" });
    await eventually(async () => expect((await operator.session()).lastError.body).toContain("[redacted]"));
    for (const key of [PROVIDER_KEY, "sk-the-clients-own"])
      expect(await shared.server.tablesHolding(key)).toEqual([]);
  });

  test("the server's is starred out of a compressed error too", async () => {
    const { post } = await agent();
    respond.mockImplementationOnce((response) =>
      response.writeHead(401, { "content-encoding": "gzip" }).end(gzipSync(`Bad key: ${PROVIDER_KEY}`)),
    );
    expect(await (await post(HELLO)).text()).toBe(`Bad key: ${"*".repeat(PROVIDER_KEY.length)}`);
  });

  test("nothing is forwarded without an agent's key, a known upstream and a path inside it", async () => {
    const { key } = await agent();
    const revoked = await shared.server.key("agent");
    const as = (key) => ({ authorization: `Bearer ${key}` });
    expect(await rawStatus("/gateway/fake/v1/models", as(revoked.key))).toBe(200);
    await shared.server.admin("DELETE /keys/:id", { params: { id: revoked.id } });
    const before = received.length;

    expect([
      await rawStatus("/gateway/fake/v1/models", {}),
      await rawStatus("/gateway/fake/v1/models", as(revoked.key)),
      await rawStatus("/gateway/fake/v1/models", as((await shared.server.key("operator")).key)),
      await rawStatus("/gateway/nowhere/v1/models", as(key)),
      await rawStatus("/gateway/keyless/v1/models", as(key)),
      await rawStatus("/gateway/fake/v1/../../admin", as(key)),
      await rawStatus("/gateway/fake/%2E%2e/admin", as(key)),
      await rawStatus("/gateway/fake/v1/responses", {
        ...as(key),
        connection: "Upgrade",
        upgrade: "websocket",
      }),
      await rawStatus("/gateway/closed/v1/models", as(key)),
    ]).toEqual([401, 401, 403, 404, 401, 400, 400, 426, 502]);
    expect(received).toHaveLength(before);
  });
});

describe("bodies", () => {
  test("other paths pass through, with their query, status and headers", async () => {
    const { url, headers } = await agent();
    respond.mockImplementationOnce((response) =>
      response.writeHead(201, { "x-request-id": "r1", "set-cookie": "a=1" }).end("made"),
    );
    const response = await fetch(`${url}/v1/files?purpose=batch`, {
      method: "PUT",
      headers,
      body: "payload",
    });

    expect([
      response.status,
      await response.text(),
      response.headers.get("x-request-id"),
      response.headers.get("set-cookie"),
    ]).toEqual([201, "made", "r1", null]);
    expect(received.at(-1)).toMatchObject({
      method: "PUT",
      url: "/base/v1/files?purpose=batch",
      body: Buffer.from("payload"),
    });
  });

  test.each(['{"messages": [', '{"messages": 7}', "", Buffer.from([0xff, 0, 0xfe])])(
    "one that cannot be understood is forwarded untouched: %j",
    async (body) => {
      expect((await (await agent()).post(body)).status).toBe(200);
      expect(received.at(-1).body).toEqual(Buffer.from(body));
    },
  );

  test.each([
    ["gzip", gzipSync],
    ["br", brotliCompressSync],
    ["zstd", zstdFrame],
  ])(
    "a %s request is read and forwarded as it came, and a compressed reply is read too",
    async (encoding, compress) => {
      const { post, sessionsOf } = await agent();
      const body = compress(JSON.stringify(HELLO));
      respond.mockImplementationOnce((response) =>
        response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync(JSON.stringify(REPLY))),
      );

      expect(await (await post(body, { "content-encoding": encoding })).json()).toEqual(REPLY);
      expect(received.at(-1)).toMatchObject({ body, headers: { "content-encoding": encoding } });
      expect(await sessionsOf(2)).toMatchObject([{ weight: { tokens: 7 } }]);
    },
  );

  test("a large one that the provider is slow to answer does not hold up one of unknown size", async () => {
    const { post } = await agent();
    const body = "x".repeat(5 * MIB);
    const slow = new Promise((resolve) => respond.mockImplementationOnce(resolve));
    const first = post(body);
    const unanswered = await slow;

    const second = post(gzipSync(body), { "content-encoding": "gzip" });
    try {
      await eventually(async () => expect(received.at(-1).headers["content-encoding"]).toBe("gzip"));
    } finally {
      unanswered.end();
    }
    expect([(await first).status, (await second).status]).toEqual([200, 200]);
  });

  test("one of 128 MiB works, chunked, and a larger one is refused", async () => {
    const { post, sessionsOf } = await agent();
    const [before, after] = JSON.stringify({
      messages: [
        {
          role: "user",
          content: [
            { type: "text", text: "See" },
            { type: "image_url", image_url: { url: "data:image/png;base64,#" } },
          ],
        },
      ],
    }).split("#");
    const body = Buffer.concat([
      Buffer.from(before),
      Buffer.alloc(128 * MIB - before.length - after.length, "A"),
      Buffer.from(after),
    ]);

    expect((await post(new Blob([body]).stream(), {}, { duplex: "half" })).status).toBe(200);
    expect(received.pop().body.equals(body)).toBe(true);
    expect(await sessionsOf(2)).toMatchObject([{ weight: { bytes: 128 * MIB, chars: 9 } }]);
    expect((await post(Buffer.concat([body, Buffer.from(" ")]))).status).toBe(413);
  }, 180_000);
});

test("a call that is refused after another has had its session repaired is resent too", async () => {
  const { post, operator } = await agent("wechat");
  const lookup = { id: "call_1", type: "function", function: { name: "news", arguments: "{}" } };
  const messages = [
    ...HELLO.messages,
    REPLY.choices[0].message,
    { role: "user", content: "Any news?" },
    { role: "assistant", content: null, tool_calls: [lookup] },
    { role: "tool", tool_call_id: lookup.id, content: "A notice that the provider refuses." },
  ];
  const refuse = (response) => response.writeHead(400).end('{"error":{"message":"Content Exists Risk"}}');
  await post(HELLO);

  const slow = new Promise((resolve) => respond.mockImplementationOnce(resolve));
  const first = post({ messages });
  const unanswered = await slow;
  respond.mockImplementationOnce(refuse);
  expect((await post({ messages })).status).toBe(200);
  const repaired = received.at(-1).body;
  refuse(unanswered);

  expect((await first).status).toBe(200);
  expect(received.at(-1).body).toEqual(repaired);
  expect(await operator.lineage()).toHaveLength(2);
});

describe("streams", () => {
  test("are relayed as they arrive, and the client's leaving cancels the upstream call", async () => {
    const { post, operator, sessionsOf } = await agent();
    const leaving = new AbortController();
    const [stream, response] = await Promise.all([nextStream(), post(HELLO, {}, { signal: leaving.signal })]);
    stream.write(chunk("Half an ans"));
    expect(Buffer.from((await response.body.getReader().read()).value).toString()).toBe(chunk("Half an ans"));

    leaving.abort();
    await once(stream, "close");
    await sessionsOf(2);
    expect((await operator.session()).lastError).toBeNull();
  });

  test("so does its leaving before any reply", async () => {
    const leaving = new AbortController();
    const hung = new Promise((resolve) => respond.mockImplementationOnce(resolve));
    const call = (await agent()).post(HELLO, {}, { signal: leaving.signal }).catch((error) => error.name);
    const closed = once(await hung, "close");
    leaving.abort();
    await closed;
    expect(await call).toBe("AbortError");
  });

  test("are read no faster than the client reads", async () => {
    const [stream, response] = await Promise.all([nextStream(), (await agent()).post(HELLO)]);
    const filler = `: ${"x".repeat(MIB - 4)}\n\n`;
    let written = 0;
    const drains = () =>
      once(stream, "drain", { signal: AbortSignal.timeout(1000) }).then(
        () => true,
        () => false,
      );
    do written++;
    while (written < 200 && (stream.write(filler) || (await drains())));
    if (written === 200) throw new Error("The gateway took 200 MiB that its client had not read.");

    stream.end();
    expect((await response.arrayBuffer()).byteLength).toBe(written * MIB);
  });

  test("an unnamed conversation can go on from its reply's last event, before the stream has closed", async () => {
    const { post, sessionsOf } = await agent();
    const unnamed = { "x-session-id": "" };
    const [stream, response] = await Promise.all([nextStream(), post(HELLO, unnamed)]);
    stream.write(`${chunk("Hi there")}data: [DONE]\n\n`);
    await response.body.getReader().read();

    const turn = [
      { role: "assistant", content: "Hi there" },
      { role: "user", content: "Where is BK-1?" },
    ];
    await post({ messages: [...HELLO.messages, ...turn] }, unnamed);
    stream.end();
    expect(await sessionsOf(4)).toHaveLength(1);
  });

  test("an error inside a 200 is seen", async () => {
    const { post, operator } = await agent();
    const [stream, response] = await Promise.all([nextStream(), post(HELLO)]);
    stream.end(
      'data: {"error":{"code":"data_inspection_failed","message":"Input data may contain inappropriate content."}}\n\n',
    );

    expect(await response.text()).toContain("data_inspection_failed");
    await eventually(async () => expect((await operator.session()).health).toBe("poisoned"));
  });

  test("one that a shutdown cuts short is recorded, and not as the provider's fault", async () => {
    const { post, operator } = await agent();
    const [stream, response] = await Promise.all([nextStream(), post(HELLO)]);
    stream.write(chunk("Half"));
    await Promise.all([expect(response.text()).rejects.toThrow("terminated"), shared.server.restart()]);

    expect(await operator.session()).toMatchObject({ messageCount: 2, lastError: null });
  });

  test("one that the upstream breaks off is broken for the client too", async () => {
    const { post, operator } = await agent();
    const [stream, response] = await Promise.all([nextStream(), post(HELLO)]);
    stream.write(chunk("Half"), () => stream.destroy());

    await expect(response.text()).rejects.toThrow("terminated");
    await eventually(async () =>
      expect((await operator.session()).lastError).toMatchObject({ class: "server_fault" }),
    );
  });
});

test("takes the window from a header, and refuses one that is no number of tokens", async () => {
  const { post, operator } = await agent();
  const refused = await post(HELLO, { "x-sessionward-context-window": "100k" });
  expect([refused.status, await refused.text()]).toEqual([400, expect.stringContaining("number of tokens")]);

  await (await post(HELLO, { "x-sessionward-context-window": "100000" })).text();
  await eventually(async () =>
    expect(await operator.session()).toMatchObject({
      contextWindow: 100_000,
      contextWindowSource: "reported",
    }),
  );
});
