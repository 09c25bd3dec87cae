export interface SnippetValues {
  url: string;
  /** An agent key, which names the agent. With null, a snippet reads `SESSIONWARD_KEY`. */
  key: string | null;
  channel: string;
}

export type ServerValues = Pick<SnippetValues, "url" | "key">;

export type SdkClient = "openai" | "anthropic";

const PACKAGES: Record<SdkClient, string> = { openai: "openai", anthropic: "@anthropic-ai/sdk" };

export function shellWord(text: string): string {
  return /^[\w./:@-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** A JSON string for a here-document, in which the shell expands `$` and backticks, and may recall history at `!`. */
function inertJson(text: string): string {
  return JSON.stringify(text)
    .replace(/[$`!]/g, (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`)
    .replaceAll("\\", "\\\\");
}

function address({ url }: SnippetValues, path: string): string {
  return shellWord(`${url}/api/v1${path}`);
}

// No shell snippet holds a comment, because zsh runs a pasted one as a command.
function curl({ key }: SnippetValues, target: string, data?: string): string {
  const authorization = key
    ? shellWord(`Authorization: Bearer ${key}`)
    : '"Authorization: Bearer $SESSIONWARD_KEY"';
  const payload = data ? ["-H 'Content-Type: application/json'", `-d ${data}`] : [];
  return [`curl -sS ${target}`, `-H ${authorization}`, ...payload].join(" \\\n  ");
}

/** Records a question and its answer. The ids hold the time, so that a later run adds another turn. */
export function curlSnippet(values: SnippetValues): string {
  const where = `"at": $now, "session": "hello", "channel": ${inertJson(values.channel)}`;
  return `now=$(date +%s)
${curl(values, address(values, "/events"), "@- <<EOF")}
{"events": [
  {"id": "$now-1", ${where},
   "type": "message", "role": "user", "text": "Is anyone watching?"},
  {"id": "$now-2", ${where},
   "type": "message", "role": "assistant", "text": "Sessionward is."}
]}
EOF`;
}

export function pollSnippet(values: SnippetValues): string {
  return curl(values, address(values, "/directives?wait=10"));
}

export function ackSnippet(values: SnippetValues): string {
  return curl(values, `${address(values, "/directives/")}"\${DIRECTIVE_ID:?}"/ack`, `'{"state": "applied"}'`);
}

/** Tells the `sessionward` command where the server is. */
export function environmentSnippet({ url, key }: ServerValues): string {
  return `export SESSIONWARD_URL=${shellWord(url)}${key ? `\nexport SESSIONWARD_KEY=${shellWord(key)}` : ""}`;
}

export function otlpSnippet({ url, key }: SnippetValues): string {
  return `export OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=${shellWord(`${url}/v1/traces`)}
export OTEL_EXPORTER_OTLP_TRACES_PROTOCOL=http/protobuf
export OTEL_EXPORTER_OTLP_TRACES_HEADERS="Authorization=Bearer%20${key ?? "$SESSIONWARD_KEY"}"
export OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT=10000`;
}

/** Answers with the address, secret and events for Hermes's outbound webhooks. */
export function webhookSnippet(values: SnippetValues): string {
  return curl(values, shellWord(`${values.url}/api/webhooks/hermes`));
}

/** npm would take a bare name for a package in the registry, and `a/b` for a repository on GitHub. */
function asFolder(path: string): string {
  if (path.startsWith("~/")) return `~/${shellWord(path.slice(2))}`;
  return shellWord(/^(\.{0,2}\/|[a-z]:[\\/])/i.test(path) ? path : `./${path}`);
}

export function installSnippet(checkout: string, client: SdkClient): string {
  return `npm install ${asFolder(checkout)} ${PACKAGES[client]}`;
}

function wrapping({ url, key, channel }: SnippetValues, client: string, session: string): string {
  return `import { Sessionward } from "sessionward/sdk";

const ward = new Sessionward({
  url: ${JSON.stringify(url)},
  key: ${key ? JSON.stringify(key) : "process.env.SESSIONWARD_KEY"},
});
const ${client.toLowerCase()} = ward.wrap(new ${client}(), { session: "${session}", channel: ${JSON.stringify(channel)} });`;
}

export function openaiSnippet(values: SnippetValues): string {
  return `import OpenAI from "openai";
${wrapping(values, "OpenAI", "hello-openai")}

const reply = await openai.chat.completions.create({
  model: "gpt-5.4-mini",
  messages: [{ role: "user", content: "Say hello." }],
});
console.log(reply.choices[0].message.content);
await ward.close();`;
}

export function anthropicSnippet(values: SnippetValues): string {
  return `import Anthropic from "@anthropic-ai/sdk";
${wrapping(values, "Anthropic", "hello-anthropic")}

const reply = await anthropic.messages.create({
  model: "claude-haiku-5-5",
  max_tokens: 1024,
  messages: [{ role: "user", content: "Say hello." }],
});
console.log(reply.content.find((block) => block.type === "text")?.text);
await ward.close();`;
}
