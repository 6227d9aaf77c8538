// What the page is told of the simulated world. Lists come a stretch at a time.
import type { RunStatus } from '../engine/run.ts';
import type { Wait } from '../runtime/job.ts';
import type { Item } from '../runtime/stores.ts';

/** The rows from `first` up to `end`. */
export interface Stretch {
  readonly first: number;
  readonly end: number;
}

export interface Rows<Row> {
  /** In the whole list. */
  readonly total: number;
  readonly first: number;
  readonly rows: readonly Row[];
}

export function rowsOf<T, Row>(
  all: readonly T[],
  { first, end }: Stretch,
  toRow: (item: T) => Row,
): Rows<Row> {
  return { total: all.length, first, rows: all.slice(first, end).map(toRow) };
}

export type RunKind = 'called' | Item['kind'];

export interface TriggerInfo {
  readonly name: string;
  readonly blueprint: number;
  readonly block: string;
}

export interface RunRow {
  /** Counted from 1, in the order that runs start. */
  readonly id: number;
  readonly kind: RunKind;
  readonly trigger: TriggerInfo;
  /** Its trigger's, or `NO_STEP` when the trace had no room. */
  readonly step: number;
  readonly startedBy: number | undefined;
  /** Before `started` when it was postponed. */
  readonly due: number;
  readonly started: number;
  readonly ended: number | undefined;
  /** The first few of `waitCount`. */
  readonly waits: readonly Wait[];
  readonly waitCount: number;
  readonly status: RunStatus | 'stopped';
  /** Why it failed or was stopped. */
  readonly cause: string | undefined;
}

export type RunFilter = 'all' | RunKind | 'delayed' | 'failed';

export interface QueueRow {
  readonly kind: Item['kind'];
  readonly trigger: TriggerInfo;
  readonly due: number;
  readonly startedBy: number | undefined;
  readonly inputs: string;
}

export interface CacheRow {
  readonly key: string;
  readonly value: string;
  /** Infinity for never. */
  readonly expires: number;
}

export interface LockRow {
  readonly name: string;
  readonly holder: { readonly id: number; readonly name: string };
  /** The runs of the first few of `waiterCount`, in order. */
  readonly waiters: readonly number[];
  readonly waiterCount: number;
}

export interface DocumentRow {
  /** In its storage, whatever the search. */
  readonly position: number;
  readonly guid: string;
  readonly fields: string;
}

export interface WorldCounts {
  readonly runs: number;
  readonly queue: number;
  readonly cache: number;
  readonly locks: number;
}
