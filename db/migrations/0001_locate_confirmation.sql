ALTER TABLE "locates" ADD COLUMN "thorough" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "locates" ADD COLUMN "confirmed" boolean DEFAULT false NOT NULL;