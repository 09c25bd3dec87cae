import { HOUR, MINUTE } from "@/lib/runtime/time";
import type { Store } from "../store";

/** Every zone is a whole number of these from every other. */
const ZONE_STEP_MS = 15 * MINUTE;
const ID_CLOCK = /(\d{4})(\d\d)(\d\d)_(\d\d)(\d\d)(\d\d)/;

/** How far behind ours a clock is that read `clock` at `at`. NaN if no difference of zone explains it. */
function lagOf(clock: string, at: number): number {
  const lag = at - Date.parse(clock);
  const rounded = Math.round(lag / ZONE_STEP_MS) * ZONE_STEP_MS;
  return Math.abs(lag - rounded) < MINUTE && Math.abs(rounded) <= 26 * HOUR ? rounded : Number.NaN;
}

/**
 * The log names no zone, and Hermes's may not be ours, as when it runs in a container. Its zone is believed when the
 * log's last write and a recent session's id, which holds its local time, agree on it. Undefined if they do not.
 */
export function zoneLag(store: Store, lastWrite: { clock: string; at: number }): number | undefined {
  const lag = lagOf(lastWrite.clock, lastWrite.at);
  const agrees = store.sessions("1 ORDER BY rowid DESC LIMIT 10").some(({ id, startedAt }) => {
    const [, year, month, day, ...time] = ID_CLOCK.exec(id) ?? [];
    return lagOf(`${year}-${month}-${day}T${time.join(":")}`, startedAt * 1000) === lag;
  });
  return agrees || lag === 0 ? lag : undefined;
}

/** When the clocks go back an hour comes twice: it is the second if the first is before `previous`, or the second is now. */
export function instantOf(clock: string, previous: number, now: number): number {
  const first = new Date(clock);
  const second = new Date(first.getTime() + HOUR);
  const comesTwice = second.getTimezoneOffset() - first.getTimezoneOffset() === 60;
  const isSecond = first.getTime() < previous - MINUTE || Math.abs(now - second.getTime()) < MINUTE;
  return comesTwice && second.getHours() === first.getHours() && isSecond
    ? second.getTime()
    : first.getTime();
}
