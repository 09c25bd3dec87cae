import { type ApiClient, ApiError } from "@/lib/contract/client";
import type { Directive } from "@/lib/contract/directives";
import { clip } from "@/lib/text/code-points";
import type { SessionRow } from "../store";

/** What enforcement needs of the connector. */
export interface Context {
  api: ApiClient;
  home: string;
  /** The name that it polls under. */
  enforcer: string;
  /** Resolves once the server has accepted all that is in the home now. */
  sync(): Promise<unknown>;
  say(line: string): void;
  /** The rows of the conversation with this name, oldest first. */
  rowsOf(name: string): SessionRow[];
  /** The ids of the rows that were reported under it, including those that Hermes has since deleted. */
  idsNamed(name: string): string[];
}

/** In code points, of which the server's limit allows this many whatever they are. */
const LONGEST_DETAIL = 1000;

interface Answer {
  state: "applied" | "failed";
  detail?: string;
  at?: number;
}

/** Gives false if it was no longer pending: another enforcer had it, or it was withdrawn. */
export async function ack({ api, enforcer }: Context, { id }: Directive, answer: Answer): Promise<boolean> {
  const { state, detail, at } = answer;
  const body = {
    enforcer,
    state,
    detail: detail && clip(detail, LONGEST_DETAIL),
    at,
  };
  try {
    await api("POST /directives/:id/ack", { params: { id }, body });
    return true;
  } catch (error) {
    if (error instanceof ApiError && [404, 409].includes(error.status)) return false;
    throw error;
  }
}
