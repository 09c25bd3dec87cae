import { join } from "node:path";
import { asName } from "@/lib/import/formats/fields";
import { isObject, type Json, parseJson, stringOf } from "@/lib/protocols/json";
import type { HookedProgram } from "./programs";

export function parseInput(text: string): Json {
  const input = parseJson(text.trim());
  if (!isObject(input)) throw new Error("The hook's input is not a JSON object.");
  return input;
}

/** Only Codex names the turn, and only Claude Code passes on the user's instructions. */
export function programOf(input: Json): HookedProgram {
  return "turn_id" in input && !("custom_instructions" in input) ? "codex" : "claude-code";
}

/** The session as the gateway and an import name it, and its log. A subagent comes with its root's id. */
export function sessionIn(input: Json): { session: string; transcript: string } {
  const [root, agent] = [stringOf(input.session_id), stringOf(input.agent_id)];
  const transcript = stringOf(input.transcript_path);
  if (!root) throw new Error("The hook's input has no session_id.");
  if (!agent || programOf(input) === "codex") return { session: asName(agent || root), transcript };

  const own = `agent-${agent}.jsonl`;
  return {
    session: asName(`${root}:${agent}`),
    transcript: transcript.endsWith(own)
      ? transcript
      : join(transcript.replace(/\.jsonl$/, ""), "subagents", own),
  };
}
