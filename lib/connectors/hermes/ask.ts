import { MINUTE } from "@/lib/runtime/time";
import { type Patience, persist } from "../persist";

/**
 * A question that is safe to repeat. Each try has a signal of its own, because on Node 20 `AbortSignal.any` keeps
 * something for every signal ever joined to one that lives as long as the process.
 */
export function ask<Reply>(
  patience: Patience,
  call: (signal: AbortSignal) => Promise<Reply>,
): Promise<Reply> {
  return persist(patience, async () => {
    patience.signal?.throwIfAborted();
    const attempt = new AbortController();
    const abort = (): void => attempt.abort(new Error("no reply"));
    const timer = setTimeout(abort, MINUTE);
    patience.signal?.addEventListener("abort", abort);
    try {
      return await call(attempt.signal);
    } finally {
      clearTimeout(timer);
      patience.signal?.removeEventListener("abort", abort);
    }
  });
}
