CREATE TABLE "session_aliases" (
	"agent" text NOT NULL,
	"alias" text NOT NULL,
	"external_id" text NOT NULL,
	CONSTRAINT "session_aliases_agent_alias_pk" PRIMARY KEY("agent","alias")
);
--> statement-breakpoint
ALTER TABLE "directives" ADD COLUMN "reserved_for" text;--> statement-breakpoint
ALTER TABLE "enforcers" ADD COLUMN "via" text;--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "sources" jsonb DEFAULT '{"direct":{"history":0,"requests":0}}'::jsonb NOT NULL;--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "backfilled" boolean DEFAULT false NOT NULL;