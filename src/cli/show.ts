import type { RunReport } from '../simulator/report.ts';
import { reportAsJson } from './json-output.ts';
import { print } from './terminal.ts';
import { outcomeAsText, remarksAsText } from './text-output.ts';

export const EXIT_CODES = { completed: 0, cancelled: 0, failed: 1, invalid: 2 };

export async function showReport(report: RunReport, json: boolean): Promise<void> {
  // First, so that it holds when the reader closes the pipe early.
  process.exitCode = EXIT_CODES[report.status];
  if (json) return print(process.stdout, reportAsJson(report));
  await print(process.stdout, outcomeAsText(report));
  await print(process.stderr, remarksAsText(report));
}
