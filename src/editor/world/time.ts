// Simulated times are shown in the browser's zone, as in the console.

export const SECONDS_IN = { second: 1, minute: 60, hour: 3600, day: 86_400, week: 604_800 };
export type TimeUnit = keyof typeof SECONDS_IN;

const days = new Intl.DateTimeFormat('en-US', { month: 'short', day: 'numeric' });

export function timeOfDay(time: number): string {
  return new Date(time).toTimeString().slice(0, 8);
}

export function dayAndTime(time: number): string {
  return `${days.format(time)} ${timeOfDay(time)}`;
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
