import {
  Crosshair,
  History,
  Lock,
  LockOpen,
  type LucideIcon,
  RefreshCw,
  Scissors,
  SearchX,
  Trash2,
} from "lucide-react";
import type { Directive, DirectiveKind } from "@/lib/contract/directives";
import type { SessionDetail } from "@/lib/contract/sessions";

/** What a person can order. Only Sessionward itself orders a `forget`. */
export type OrderKind = Exclude<DirectiveKind, "forget">;

export const ACTIONS: Record<DirectiveKind, { label: string; icon: LucideIcon }> = {
  quarantine: { label: "Quarantine", icon: Lock },
  release: { label: "Release", icon: LockOpen },
  locate: { label: "Locate", icon: Crosshair },
  excise: { label: "Excise", icon: Scissors },
  rebuild: { label: "Rebuild", icon: RefreshCw },
  restore: { label: "Restore", icon: History },
  purge: { label: "Purge", icon: Trash2 },
  forget: { label: "Remove from search", icon: SearchX },
};

/** Whether a connected enforcer can carry `kind` to the session's agent, or anything at all. */
export function isEnforced({ enforcers }: Pick<SessionDetail, "enforcers">, kind?: DirectiveKind): boolean {
  return enforcers.some(({ connected, can }) => connected && (!kind || can.includes(kind)));
}

/** The same, for a directive that may be reserved for one of them. */
export function isInHand(
  { enforcers }: Pick<SessionDetail, "enforcers">,
  { kind, reservedFor }: Directive,
): boolean {
  return isEnforced({ enforcers: enforcers.filter(({ name }) => name === (reservedFor ?? name)) }, kind);
}
