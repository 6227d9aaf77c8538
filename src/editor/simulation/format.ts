import { formatCount } from '../../blueprint/limits.ts';

const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumFractionDigits: 1 });

/** For tight places: exact up to 9,999. */
export function shortCount(count: number): string {
  return count < 10_000 ? formatCount(count) : compact.format(count);
}

/** A browser's timer resolves a tenth of a millisecond. */
export function formatDuration(milliseconds: number): string {
  if (milliseconds < 0.05) return '<0.1 ms';
  if (milliseconds < 1000) return `${milliseconds.toFixed(milliseconds < 10 ? 1 : 0)} ms`;
  return `${(milliseconds / 1000).toFixed(1)} s`;
}
