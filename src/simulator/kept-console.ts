import { formatCount } from '../blueprint/limits.ts';
import { Retention } from '../engine/retention.ts';
import { spellKept } from './report.ts';
import type { LogLine } from './simulation.ts';

export interface ConsoleLimits {
  readonly lines: number;
  readonly valueBytes: number;
}
const CONSOLE_LIMITS: ConsoleLimits = { lines: 1_000_000, valueBytes: 100_000_000 };

/** The lines that a run logs, up to limits, so that endless logging cannot fill the memory. */
export class KeptConsole<Line> {
  readonly lines: Line[] = [];
  private dropped = 0;
  private readonly retention: Retention;

  constructor(
    private readonly toLine: (line: LogLine) => Line,
    private readonly limits = CONSOLE_LIMITS,
  ) {
    this.retention = new Retention(limits.valueBytes);
  }

  add(line: LogLine): void {
    if (this.lines.length === this.limits.lines) this.dropped++;
    else this.lines.push(this.toLine({ ...line, message: spellKept(this.retention.keep(line.message)) }));
  }

  get notices(): string[] {
    const { lines, valueBytes } = this.limits;
    const notices: string[] = [];
    if (this.dropped > 0) {
      notices.push(
        `The console keeps the first ${formatCount(lines)} lines. ${formatCount(this.dropped)} more are left out.`,
      );
    }
    if (this.retention.overflowed) {
      notices.push(
        `The console keeps ${valueBytes / 1e6} MB of messages. Later large ones show as left out.`,
      );
    }
    return notices;
  }
}
