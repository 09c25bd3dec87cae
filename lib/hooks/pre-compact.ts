import { askToCompact } from "@/lib/enforcer/approvals";
import { Hub } from "@/lib/enforcer/hub";
import type { Connection } from "@/lib/enforcer/link";
import type { Json } from "@/lib/protocols/json";
import { requestFor, whyNot } from "./asking";
import { programOf, sessionIn } from "./input";
import { latestCallIn } from "./transcript";

/** Gives null if the compaction may go on, and otherwise why not. */
export async function objectionTo(input: Json, connection: Connection): Promise<string | null> {
  const { session, transcript } = sessionIn(input);
  const latest = await latestCallIn(transcript, programOf(input));
  // Neither program tells a hook what set off an automatic compaction.
  const automatic = latest.error ? "error" : "pressure";
  const request = requestFor(session, input.trigger === "manual" ? "manual" : automatic, latest);
  // The answer says what went wrong.
  const answer = await askToCompact(new Hub("sdk", connection, { onError() {} }), () => request);
  return answer.approved ? null : whyNot(answer);
}
