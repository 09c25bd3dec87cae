import { z } from "zod";
import { SOURCES } from "./vocabulary";

export const Source = z.enum(SOURCES);
export type Source = z.output<typeof Source>;

/** Who saw an event, where that was not the gateway, the SDK or the agent itself. */
export const Via = Source.exclude(["direct"]);
export type Via = z.output<typeof Via>;
