import { type MouseEvent, type ReactNode, useEffect, useState } from "react";
import { formatCount, formatPercent, plural } from "@/components/format";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { CodeBlock } from "@/components/ui/code-block";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import type { ChosenFile } from "./chosen-files";
import { ImportedSessions } from "./imported-sessions";
import { type ImportState, runImport } from "./run-import";

function Progress({ share, summary, isWaiting }: ImportState): ReactNode {
  return (
    <div className="flex flex-col gap-2">
      <div
        role="progressbar"
        aria-label="Read"
        aria-valuenow={Math.floor(share * 100)}
        className="h-1.5 rounded-full bg-fill"
      >
        <div
          className="h-full rounded-full bg-info transition-[width]"
          style={{ width: `${share * 100}%` }}
        />
      </div>
      <p className="text-muted tabular-nums">
        {isWaiting
          ? "The server is not answering. Trying again."
          : `${formatPercent(share)} read. ${summary}.`}
      </p>
    </div>
  );
}

function Outcome({ failure, summary, sessions, problems, problemCount }: ImportState): ReactNode {
  const part = problemCount > problems.length ? `The first ${formatCount(problems.length)} of ` : "";
  return (
    <>
      {failure ? (
        <Callout tone="critical" role="alert" title="The import stopped">
          {failure} Import the same files again to finish: nothing is stored twice.
        </Callout>
      ) : sessions.length === 0 ? (
        <Callout tone="warning" role="status" title="No session was found in that" />
      ) : (
        <Callout tone={problemCount > 0 ? "warning" : "ok"} role="status" title={`Imported ${summary}.`}>
          {problemCount > 0 && "What could not be read is named below. The rest was kept."}
        </Callout>
      )}
      {sessions.length > 0 && !failure && <ImportedSessions sessions={sessions} />}
      {problemCount > 0 && (
        <CodeBlock wrap label={part + plural(problemCount, "problem")} code={problems.join("\n")} />
      )}
    </>
  );
}

export function ImportDialog({ files, onClose }: { files: ChosenFile[]; onClose: () => void }): ReactNode {
  const [state, setState] = useState<ImportState>();
  useEffect(() => {
    const open = new AbortController();
    void runImport(files, open.signal, setState);
    return () => open.abort();
  }, [files]);

  function closeOnLink({ target, metaKey, ctrlKey }: MouseEvent): void {
    if (!metaKey && !ctrlKey && (target as Element).closest("a")) onClose();
  }
  return (
    // biome-ignore lint/a11y: it only hears the clicks of the links inside, which a keyboard makes too
    <div className="contents" onClick={closeOnLink}>
      <Dialog
        wide
        ignoresOutsideClicks
        title="Import session files"
        description="Old history is charted and diagnosed. It triggers no action and no alert."
        onClose={onClose}
      >
        {state && (state.isDone ? <Outcome {...state} /> : <Progress {...state} />)}
        <DialogActions cancel={state?.isDone ? "Close" : "Stop"}>
          {Boolean(state?.sessions.length) && (
            <ButtonLink variant="primary" href="/sessions">
              See all sessions
            </ButtonLink>
          )}
        </DialogActions>
      </Dialog>
    </div>
  );
}
