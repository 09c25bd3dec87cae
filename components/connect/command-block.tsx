import type { ReactNode } from "react";
import { CodeBlock } from "@/components/ui/code-block";
import { environmentSnippet, type ServerValues } from "./snippets";

export function CommandNote({ values }: { values: ServerValues }): ReactNode {
  return (
    <p className="text-faint text-xs">
      <code className="font-mono">npm link</code> in the Sessionward folder installs the command.
      {!values.key && " Set SESSIONWARD_KEY as well, or create a key in step 1 and it appears here."}
    </p>
  );
}

export function CommandBlock({ values, words }: { values: ServerValues; words: string }): ReactNode {
  return (
    <>
      <CodeBlock
        label="Run where the agent runs"
        code={`${environmentSnippet(values)}\nsessionward ${words}`}
      />
      <CommandNote values={values} />
    </>
  );
}
