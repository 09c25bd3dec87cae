import Link from "next/link";
import type { ReactNode } from "react";
import { formatDateTime } from "@/components/format";
import { SessionLink } from "@/components/sessions/session-link";
import { Panel } from "@/components/ui/panel";
import { Time } from "@/components/ui/time";
import type { SessionDetail } from "@/lib/contract/sessions";
import { ChannelControl } from "./channel-control";

function Detail({ label, children }: { label: string; children: ReactNode }): ReactNode {
  if (!children) return null;
  return (
    <>
      <dt className="text-faint">{label}</dt>
      <dd className="wrap-anywhere min-w-0">{children}</dd>
    </>
  );
}

export function DetailsPanel({ session }: { session: SessionDetail }): ReactNode {
  const { channel, generation, predecessorId, successorId, parent, children, provider, model } = session;
  const relative = (id: string | null, role: string, offset: number): ReactNode =>
    id && (
      <Link
        href={`/sessions/${id}`}
        aria-label={`${role}: generation ${generation + offset}`}
        className="link"
      >
        Generation {generation + offset}
      </Link>
    );
  return (
    <Panel title="Details">
      <dl className="grid grid-cols-[auto_1fr] gap-x-4 gap-y-1.5">
        <Detail label="Predecessor">{relative(predecessorId, "Predecessor", -1)}</Detail>
        <Detail label="Successor">{relative(successorId, "Successor", 1)}</Detail>
        <Detail label="Parent">
          {parent && <SessionLink session={parent} className="link font-normal underline" />}
        </Detail>
        <Detail label="Children">
          {children.length > 0 && (
            <ul className="-m-1 max-h-40 overflow-y-auto p-1">
              {children.map((child) => (
                <li key={child.id}>
                  <SessionLink session={child} className="link font-normal underline" />
                </li>
              ))}
            </ul>
          )}
        </Detail>
        <Detail label="External id">
          <code className="font-mono text-xs">{session.externalId}</code>
        </Detail>
        <Detail label="Model">{[provider, model].filter(Boolean).join(" · ")}</Detail>
        <Detail label="Channel">
          <Link href={`/channels?${new URLSearchParams({ policy: channel })}`} className="link">
            {channel}
          </Link>
          <ChannelControl session={session} />
        </Detail>
        <Detail label="Started">
          <Time at={session.startedAt} format={formatDateTime} />
        </Detail>
        <Detail label="Last event">
          <Time at={session.lastEventAt} />
        </Detail>
      </dl>
    </Panel>
  );
}
