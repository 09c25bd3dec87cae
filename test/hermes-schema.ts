/** `current` is upstream's layout at schema 33. `inline` and `early` are those of older releases. */
export type Era = "current" | "inline" | "early";

const columns = (type: string, names: string) => names.split(/\s+/).map((name) => `${name} ${type}`);
const table = (name: string, ...parts: (string | string[])[]) =>
  `CREATE TABLE ${name} (${parts.flat().join(", ")});`;

const SESSION = [
  "id TEXT PRIMARY KEY",
  "source TEXT NOT NULL",
  ...columns("TEXT", "user_id model model_config system_prompt end_reason title"),
  "parent_session_id TEXT REFERENCES sessions(id)",
  "started_at REAL NOT NULL",
  "ended_at REAL",
  ...columns("INTEGER DEFAULT 0", "message_count tool_call_count input_tokens output_tokens"),
];
const NEWER_SESSION = [
  ...columns("TEXT", "session_key chat_id chat_type thread_id display_name origin_json profile_name"),
  ...columns("TEXT", "billing_provider last_activity_description"),
  "system_prompt_hash TEXT REFERENCES system_prompts(hash)",
  "last_activity_at REAL",
  ...columns("INTEGER DEFAULT 0", "api_call_count cache_read_tokens cache_write_tokens reasoning_tokens"),
  ...columns("INTEGER NOT NULL DEFAULT 0", "archived hidden transcript_revision"),
];
const MESSAGE = [
  "id INTEGER PRIMARY KEY AUTOINCREMENT",
  "session_id TEXT NOT NULL REFERENCES sessions(id)",
  "role TEXT NOT NULL",
  ...columns("TEXT", "content tool_call_id tool_calls tool_name finish_reason"),
  "timestamp REAL NOT NULL",
  "token_count INTEGER",
];
const NEWER_MESSAGE = [
  ...columns(
    "TEXT",
    "reasoning reasoning_content reasoning_details codex_reasoning_items codex_message_items",
  ),
  ...columns("TEXT", "api_content display_kind display_metadata message_uid"),
  "observed INTEGER DEFAULT 0",
  "active INTEGER NOT NULL DEFAULT 1",
  ...columns("INTEGER NOT NULL DEFAULT 0", "compacted _compressed_summary"),
];

const LEASE = ["holder TEXT NOT NULL", ...columns("REAL NOT NULL", "acquired_at expires_at")];
const NEWER_TABLES = [
  table("system_prompts", "hash TEXT PRIMARY KEY", "prompt TEXT NOT NULL"),
  table("state_meta", "key TEXT PRIMARY KEY", "value TEXT"),
  table(
    "gateway_routing",
    "scope TEXT NOT NULL DEFAULT ''",
    columns("TEXT NOT NULL", "session_key entry_json"),
    "updated_at REAL NOT NULL",
    "PRIMARY KEY (scope, session_key)",
  ),
  table(
    "conversation_generations",
    columns("TEXT NOT NULL", "source session_key"),
    "generation INTEGER NOT NULL DEFAULT 0",
    "PRIMARY KEY (source, session_key)",
  ),
  table("session_turn_leases", "conversation_id TEXT PRIMARY KEY", LEASE),
  table("compression_locks", "session_id TEXT PRIMARY KEY", LEASE),
  table(
    "session_admissions",
    "seq INTEGER PRIMARY KEY AUTOINCREMENT",
    "target_session_id TEXT NOT NULL REFERENCES sessions(id) ON DELETE RESTRICT",
    columns("TEXT NOT NULL", "payload_json status"),
  ),
  "CREATE INDEX idx_sessions_session_key ON sessions(session_key, started_at DESC);",
  "CREATE INDEX idx_messages_session_id ON messages(session_id, id);",
  "CREATE INDEX idx_messages_session_active ON messages(session_id, active, timestamp);",
  `CREATE TRIGGER messages_message_uid_insert AFTER INSERT ON messages WHEN new.message_uid IS NULL
   BEGIN UPDATE messages SET message_uid = lower(hex(randomblob(16))) WHERE id = new.id; END;`,
];

type PerRow = (row: string) => string;

function triggers(index: string, add: PerRow, remove: PerRow): string {
  return `
    CREATE TRIGGER ${index}_insert AFTER INSERT ON messages BEGIN ${add("new")} END;
    CREATE TRIGGER ${index}_delete AFTER DELETE ON messages BEGIN ${remove("old")} END;
    CREATE TRIGGER ${index}_update AFTER UPDATE OF content, tool_name, tool_calls, role ON messages
    BEGIN ${remove("old")} ${add("new")} END;`;
}

/** It holds only words, and reads the text from a view. */
function externalIndex(index: string, fields: string, values: PerRow, covers: PerRow, options = ""): string {
  const select: PerRow = (row) => `${row}.id, ${values(row)} WHERE ${covers(row)};`;
  return `
    CREATE VIEW ${index}_src (id, ${fields}) AS SELECT m.id, ${values("m")} FROM messages m WHERE ${covers("m")};
    CREATE VIRTUAL TABLE ${index} USING fts5(${fields}, content='${index}_src', content_rowid='id'${options});
    ${triggers(
      index,
      (row) => `INSERT INTO ${index}(rowid, ${fields}) SELECT ${select(row)}`,
      (row) => `INSERT INTO ${index}(${index}, rowid, ${fields}) SELECT 'delete', ${select(row)}`,
    )}`;
}

/** It holds a copy of the text. */
function inlineIndex(index: string, options = ""): string {
  const text: PerRow = (row) =>
    ["content", "tool_name", "tool_calls"]
      .map((field) => `coalesce(${row}.${field}, '')`)
      .join(" || ' ' || ");
  return `
    CREATE VIRTUAL TABLE ${index} USING fts5(content${options});
    ${triggers(
      index,
      (row) => `INSERT INTO ${index}(rowid, content) VALUES (${row}.id, ${text(row)});`,
      (row) => `DELETE FROM ${index} WHERE rowid = ${row}.id;`,
    )}`;
}

const TRIGRAM = ", tokenize='trigram'";

const INDEXES: Record<Era, string[]> = {
  current: [
    externalIndex(
      "messages_fts",
      "content, tool_name, tool_calls",
      (row) =>
        `iif(${row}.role = 'tool', substr(coalesce(${row}.content, ''), 1, 8192), ${row}.content), ${row}.tool_name, ${row}.tool_calls`,
      () => "1",
    ),
    externalIndex(
      "messages_fts_trigram",
      "content, tool_name",
      (row) => `${row}.content, ${row}.tool_name`,
      (row) =>
        `${row}.role <> 'tool' AND EXISTS (SELECT 1 FROM sessions s WHERE s.id = ${row}.session_id AND s.source NOT IN ('cron', 'subagent'))`,
      TRIGRAM,
    ),
  ],
  inline: [inlineIndex("messages_fts"), inlineIndex("messages_fts_trigram", TRIGRAM)],
  early: [inlineIndex("messages_fts")],
};

export function schemaOf(era: Era): string {
  const newer = (parts: string[]) => (era === "early" ? [] : parts);
  return [
    "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; BEGIN;",
    table("schema_version", "version INTEGER NOT NULL"),
    `INSERT INTO schema_version VALUES (${{ current: 33, inline: 22, early: 4 }[era]});`,
    table("sessions", SESSION, newer(NEWER_SESSION)),
    table("messages", MESSAGE, newer(NEWER_MESSAGE)),
    "CREATE UNIQUE INDEX idx_sessions_title_unique ON sessions(title) WHERE title IS NOT NULL;",
    "CREATE INDEX idx_sessions_parent ON sessions(parent_session_id);",
    "CREATE INDEX idx_messages_session ON messages(session_id, timestamp);",
    ...newer(NEWER_TABLES),
    ...INDEXES[era],
    "COMMIT;",
  ].join("\n");
}
