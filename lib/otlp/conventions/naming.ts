import { z } from "zod";
import { ChannelName, Name } from "@/lib/contract/common";
import { describeIssues } from "@/lib/contract/problems";
import { invalid } from "@/lib/runtime/errors";
import { clip } from "@/lib/text/code-points";
import type { Naming } from "../step";
import type { Span } from "../wire/spans";
import { first } from "./attributes";

/** Where libraries put what an application attaches to a call. */
const PREFIXES = ["", "ai.telemetry.metadata.", "ai.settings.context.", "traceloop.association.properties."];

const anywhere = (...keys: string[]): string[] =>
  keys.flatMap((key) => PREFIXES.map((prefix) => prefix + key));
const attached = (...keys: string[]): string[] => anywhere(...keys).filter((key) => !keys.includes(key));

const KEYS = {
  session: [
    ...anywhere("sessionward.session", "gen_ai.conversation.id", "session.id"),
    ...attached("sessionId", "session_id", "conversationId", "conversation_id", "threadId", "thread_id"),
  ],
  channel: anywhere("sessionward.channel"),
  subject: [...anywhere("sessionward.subject", "user.id", "enduser.id"), ...attached("userId", "user_id")],
  label: anywhere("sessionward.label"),
  parent: anywhere("sessionward.parent"),
  agent: anywhere("sessionward.agent"),
};

const LABEL_CHARS = 500;

const Names = z
  .object({
    session: Name,
    channel: ChannelName,
    subject: z.string().max(1000),
    label: z.string().transform((label) => clip(label, LABEL_CHARS)),
    parent: Name,
    agent: Name,
  })
  .partial();

/** The span's own attributes come before its resource's. */
export function readNaming({ attributes, resource }: Span): Naming & { agent?: string } {
  const given = Object.entries(KEYS).flatMap(([field, keys]) => {
    const value = first(attributes, ...keys) ?? first(resource, ...keys);
    return value === undefined ? [] : [[field, typeof value === "number" ? String(value) : value]];
  });
  const { data, error } = Names.safeParse(Object.fromEntries(given));
  if (error) throw invalid(describeIssues(error));
  return data;
}
