import { randomUUID } from "node:crypto";
import { ClaudeLog } from "./session-files/claude";
import { CodexLog } from "./session-files/codex";
import { DshLog } from "./session-files/dsh";
import type { LogOptions } from "./session-files/log";
import { PiLog } from "./session-files/pi";

export const piLog = (id: string = randomUUID(), options: LogOptions = {}) => new PiLog(id, options);
export const codexLog = (id: string = randomUUID(), options: LogOptions = {}) => new CodexLog(id, options);
export const claudeLog = (id: string = randomUUID(), options: LogOptions = {}) => new ClaudeLog(id, options);
export const dshLog = (id: string = randomUUID(), options: LogOptions & { version?: number } = {}) =>
  new DshLog(id, options);

export const LOGS = { dsh: dshLog, pi: piLog, codex: codexLog, "claude-code": claudeLog };
