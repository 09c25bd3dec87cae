import { z } from "zod";
import { ChannelName, Count, Instant, Name } from "@/lib/contract/common";

/** Hermes adds and changes arguments between releases, so one that does not fit is taken as absent. */
const given = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);

const Content = z.union([
  z.string(),
  z
    .array(z.object({ text: given(z.string()) }))
    .transform((parts) => parts.flatMap(({ text }) => text ?? []).join("\n")),
]);

const HistoryMessage = z.object({
  role: z.string(),
  content: given(Content),
  tool_calls: given(z.array(z.object({ function: z.object({ arguments: z.string() }) }))),
});

/** The arguments of all the hooks that are read. */
const Extra = z.object({
  platform: given(ChannelName),
  session_title: given(z.string().min(1).max(1000)),
  user_message: given(Content),
  conversation_history: given(z.array(HistoryMessage)),
  assistant_response: given(Content),
  provider: given(Name),
  model: given(Name),
  context_length: given(Count.min(1)),
  usage: given(
    z.object({
      prompt_tokens: given(Count),
      input_tokens: given(Count),
      cache_read_tokens: given(Count),
      cache_write_tokens: given(Count),
      completion_tokens: given(Count),
      output_tokens: given(Count),
      reasoning_tokens: given(Count),
    }),
  ),
  assistant_tool_call_count: given(Count),
  response: given(z.object({ assistant_message: z.object({ content: Content }) })),
  status_code: given(Count.max(999)),
  error: given(z.union([z.string(), z.object({ message: z.string() }).transform(({ message }) => message)])),
  tool_call_id: given(z.string().min(1).max(1000)),
  result: z.unknown().optional(),
  reason: given(z.string().max(1000)),
});

/** The body of one of Hermes's outbound webhooks. */
export const Delivery = z.object({
  hook_event_name: z.string(),
  delivery_id: Name.max(128),
  timestamp: Instant,
  /** Hermes's row id. It is empty for a hook that fires outside any session. */
  session_id: Name.or(z.literal("")).nullish(),
  tool_name: given(z.string().max(1000)),
  tool_input: z.unknown().optional(),
  extra: Extra.prefault({}),
});
export type Delivery = z.output<typeof Delivery>;
