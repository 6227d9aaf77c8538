import type { Json, JsonObject } from '../blueprint/json.ts';
import { previewValue } from '../blueprint/preview.ts';
import type { ReportedLine, ReportedProblem, ReportedStep, RunReport } from '../simulator/report.ts';
import { stringify, UNPRINTABLE } from './json-output.ts';

const DEEPEST_INDENT = 30;

const spell = (value: Json): string => stringify(value) ?? UNPRINTABLE;

export function* linesAsText(lines: Iterable<ReportedLine>): Generator<string> {
  for (const { level, message } of lines) {
    yield `${level === 'info' ? '' : `[${level}] `}${typeof message === 'string' ? message : spell(message)}\n`;
  }
}

export function* problemsAsText(problems: Iterable<ReportedProblem>): Generator<string> {
  for (const { severity, file, block, message } of problems) {
    yield `${[file, block && `block ${block}`, severity, message].filter(Boolean).join(': ')}\n`;
  }
}

/** The trace, and the result of a run that completed. */
export function* outcomeAsText({ status, result, steps }: RunReport): Generator<string> {
  if (steps) {
    yield 'Trace:\n';
    for (const step of steps) yield stepAsText(step);
  }
  if (status === 'cancelled') yield 'Cancelled.\n';
  if (status !== 'completed') return;
  yield 'Completed.\n';
  for (const [id, value] of Object.entries(result)) yield `  ${id}: ${spell(value)}\n`;
}

/** What went wrong, or may have. */
export function* remarksAsText({ status, problems, notices, error }: RunReport): Generator<string> {
  yield* problemsAsText(problems);
  for (const notice of notices) yield `notice: ${notice}\n`;
  if (error) yield `${error.file}: block ${error.block}: failed with ${error.code}: ${error.message}\n`;
  if (status === 'invalid') yield 'Nothing was run.\n';
}

function stepAsText({ block, depth, inputs, outputs, taken }: ReportedStep): string {
  const given = previewPins(inputs);
  const made = taken ?? previewPins(outputs);
  return `${'  '.repeat(1 + Math.min(depth, DEEPEST_INDENT))}${block}${given && ` (${given})`}${made && ` → ${made}`}\n`;
}

function previewPins(pins: JsonObject): string {
  return Object.entries(pins)
    .map(([id, value]) => `${id}: ${previewValue(value)}`)
    .join(', ');
}
