import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { formatCount, plural } from "@/components/format";
import type { Locate } from "@/lib/contract/locate";
import { CulpritList } from "./culprit-list";

function headline({ state, culprits, probes, startedAt, together, confirmed }: Locate): string {
  if (state === "running") return "Probing";
  const effort = probes > 0 ? `after ${plural(probes, "probe")}` : "with no probe sent";
  if (state === "inconclusive") return startedAt === null ? "Not located yet" : `Inconclusive, ${effort}`;
  const found = `Found ${plural(culprits.length, "culprit")}${together ? " that fail only together" : ""}`;
  return `${found}, ${confirmed ? effort : `unconfirmed ${effort}`}`;
}

function Progress({ probes, budget, candidates }: Locate): ReactNode {
  if (budget === null) return null;
  return (
    <>
      <div
        role="progressbar"
        aria-label="Probes sent"
        aria-valuenow={probes}
        aria-valuemax={budget}
        className="my-1 h-1.5 max-w-md overflow-clip rounded-full bg-fill"
      >
        <div className="h-full bg-info" style={{ width: `${(probes / budget) * 100}%` }} />
      </div>
      <p className="text-faint text-xs">
        {formatCount(probes)} of at most {plural(budget, "probe")} sent
        {candidates !== null && ` · ${plural(candidates, "message")} still in question`}
      </p>
    </>
  );
}

interface FindingsProps {
  locate: Locate;
  /** Shows a message in the transcript. */
  onJump?: (messageId: string) => void;
}

export function Findings({ locate, onJump }: FindingsProps): ReactNode {
  const running = locate.state === "running";
  return (
    <>
      <div role="status" className="wrap-anywhere flex max-w-3xl flex-col gap-0.5">
        <p className="flex items-center gap-1.5 font-medium">
          {running && <LoaderCircle className="size-3.5 animate-spin text-info" />}
          {headline(locate)}
        </p>
        <p className="text-muted">{locate.explanation}</p>
        {running && <Progress {...locate} />}
      </div>
      <CulpritList culprits={locate.culprits} onJump={onJump} />
    </>
  );
}
