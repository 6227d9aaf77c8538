export function formatTime(milliseconds: number | undefined): string {
  if (milliseconds === undefined) return '-';
  const [amount, unit] = milliseconds < 1 ? [milliseconds * 1000, 'µs'] : [milliseconds, 'ms'];
  return `${Number(amount.toPrecision(3)).toLocaleString('en-US')} ${unit}`;
}

export function formatRatio(ratio: number, isMet: boolean): string {
  return `${ratio.toFixed(2)}× ${isMet ? 'met' : 'MISSED'}`;
}

/** Prints Markdown, ready for docs/benchmarks.md. */
export function printTable(header: readonly string[], rows: readonly (readonly string[])[]): void {
  const widths = header.map((title, i) => Math.max(title.length, ...rows.map((row) => row[i]!.length)));
  for (const row of [header, widths.map((width) => '-'.repeat(width)), ...rows]) {
    console.log(`| ${row.map((cell, i) => cell.padEnd(widths[i]!)).join(' | ')} |`);
  }
  console.log();
}
