CREATE TABLE "traces" (
	"key" text PRIMARY KEY NOT NULL,
	"agent" text NOT NULL,
	"nodes" text NOT NULL,
	"seen_at" timestamp(3) with time zone NOT NULL,
	"waiting_since" timestamp(3) with time zone,
	"waiting_chars" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "waiting_spans" (
	"trace_key" text NOT NULL,
	"span_id" text NOT NULL,
	"step" text NOT NULL,
	CONSTRAINT "waiting_spans_trace_key_span_id_pk" PRIMARY KEY("trace_key","span_id")
);
--> statement-breakpoint
CREATE TABLE "waiting_texts" (
	"trace_key" text NOT NULL,
	"ref" text NOT NULL,
	"agent" text NOT NULL,
	"held_at" timestamp(3) with time zone NOT NULL,
	"text" text NOT NULL,
	CONSTRAINT "waiting_texts_trace_key_ref_pk" PRIMARY KEY("trace_key","ref")
);
--> statement-breakpoint
CREATE INDEX "traces_seen_at_index" ON "traces" USING btree ("seen_at");--> statement-breakpoint
CREATE INDEX "traces_agent_index" ON "traces" USING btree ("agent") WHERE waiting_since is not null;--> statement-breakpoint
CREATE INDEX "waiting_texts_agent_index" ON "waiting_texts" USING btree ("agent");