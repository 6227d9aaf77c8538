// Simulated times are shown in the browser's zone, as in the console.
import { parseInstant } from '../../blueprint/dates.ts';

export const SECONDS_IN = { second: 1, minute: 60, hour: 3600, day: 86_400, week: 604_800 };
export type TimeUnit = keyof typeof SECONDS_IN;

const days = new Intl.DateTimeFormat('en-US', { month: 'short', day: 'numeric' });

export function timeOfDay(time: number): string {
  return new Date(time).toTimeString().slice(0, 8);
}

export function dayAndTime(time: number): string {
  return `${days.format(time)} ${timeOfDay(time)}`;
}

/** The preview of a date, short enough for a card. In another year than `now`, the year replaces the seconds. */
export function shortDate(preview: string, now: number): string | undefined {
  // Text that only looks like a date is shown as it was written.
  const time = /^".{19}\.\d{3}Z"$/.test(preview) ? parseInstant(preview.slice(1, -1)) : undefined;
  if (time === undefined) return undefined;
  const date = new Date(time);
  if (date.getFullYear() === new Date(now).getFullYear()) return dayAndTime(time);
  const [month, day] = [date.getMonth() + 1, date.getDate()].map((part) => String(part).padStart(2, '0'));
  return `${date.getFullYear()}-${month}-${day} ${timeOfDay(time).slice(0, 5)}`;
}

const SPAN_UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['min', 60_000],
  ['s', 1000],
] as const;

/** In up to two units: "0.5 s", "1 min 30 s", "2 d 3 h". */
export function formatSpan(milliseconds: number): string {
  if (milliseconds < 60_000) return `${milliseconds / 1000} s`;
  const largest = SPAN_UNITS.findIndex(([, size]) => milliseconds >= size);
  const [[unit, size], [smallUnit, smallSize]] = [SPAN_UNITS[largest]!, SPAN_UNITS[largest + 1]!];
  const rest = Math.floor((milliseconds % size) / smallSize);
  return `${Math.floor(milliseconds / size)} ${unit}${rest > 0 ? ` ${rest} ${smallUnit}` : ''}`;
}
