import type { ReactNode } from "react";
import { ACTIONS } from "@/components/actions/kinds";
import { SOURCE_NAMES } from "@/components/actions/reach";
import { Badge } from "@/components/ui/badge";
import { Panel } from "@/components/ui/panel";
import { Time } from "@/components/ui/time";
import type { Enforcer } from "@/lib/contract/directives";
import type { SessionDetail } from "@/lib/contract/sessions";
import { joined } from "@/lib/text/phrases";

function EnforcerItem({ name, can, connected, lastSeenAt }: Enforcer): ReactNode {
  return (
    <li aria-label={name} className="flex flex-col gap-0.5 px-4 py-3">
      <p className="flex items-center justify-between gap-2">
        <bdi className="wrap-anywhere font-medium">{name}</bdi>
        <Badge dot tone={connected ? "ok" : "warning"}>
          {connected ? "Connected" : "Away"}
        </Badge>
      </p>
      <p className="text-muted">Can {joined(can.map((kind) => ACTIONS[kind].label.toLowerCase()))}.</p>
      {!connected && (
        <p className="text-faint text-xs">
          Last seen <Time at={lastSeenAt} />
        </p>
      )}
    </li>
  );
}

/** Where the session's data comes from, and who can act on it. */
export function ReachPanel({ session: { sources, enforcers } }: { session: SessionDetail }): ReactNode {
  const names = sources.map((source) => SOURCE_NAMES[source]).join(", and through ");
  return (
    <Panel flush title="Sources and enforcers">
      <ul className="divide-y">
        {sources.length > 0 && (
          <li className="px-4 py-3 text-muted">
            Seen through {names}.{sources.length > 1 && " Where they overlap, only the first is counted."}
          </li>
        )}
        {enforcers.map((enforcer) => (
          <EnforcerItem key={enforcer.name} {...enforcer} />
        ))}
        {enforcers.length === 0 && (
          <li className="px-4 py-3 text-muted">No enforcer reaches this session.</li>
        )}
      </ul>
    </Panel>
  );
}
