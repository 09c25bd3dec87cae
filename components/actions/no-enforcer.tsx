import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";

export function NoEnforcer({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <Callout
      tone="warning"
      title={title}
      action={
        <ButtonLink href="/connect" size="sm">
          Connect an enforcer
        </ButtonLink>
      }
    >
      {children} An action is recorded here, but does not reach the agent until an enforcer connects.
    </Callout>
  );
}
