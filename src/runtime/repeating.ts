import { formatInstant } from '../blueprint/dates.ts';
import { counted } from '../blueprint/words.ts';
import { messageOf } from '../engine/evaluate.ts';
import type { Host } from '../engine/host.ts';
import type { Entry, Plan } from '../engine/prepare.ts';
import { Run } from '../engine/run.ts';
import type { Trace } from '../engine/trace.ts';

/** How far in the past a start may be, since "now" is read a moment before it is judged. */
const START_GRACE_MS = 5000;

/** Reads one of a repeating event's pins as if it were the given time. Throws when it has no date. */
export type ReadDate = (pin: 'start_at' | 'next_run', now: number) => number;

export function dateReader(
  { plan, host, trace }: { plan: Plan; host: Host; trace?: Trace },
  entry: Entry,
  parentStep: number,
): ReadDate {
  return (pin, now) => {
    const hostAtThatTime = Object.assign(Object.create(host) as Host, { now: () => now });
    return Date.parse(
      new Run(plan, entry, [], hostAtThatTime, trace).readTriggerPin(pin, parentStep) as string,
    );
  };
}

/** When an event fires next, or why it does not. */
export type Verdict = { readonly due: number } | { readonly reason: string };

function judged(judge: () => Verdict): Verdict {
  try {
    return judge();
  } catch (error) {
    return { reason: messageOf(error) };
  }
}

export function firstFiring(read: ReadDate, now: number): Verdict {
  return judged(() => {
    const due = read('start_at', now);
    return due >= now - START_GRACE_MS
      ? { due }
      : { reason: `Start At is ${formatInstant(due)}, which is in the past.` };
  });
}

/** Counts from the firing's due time, so that nothing drifts, unless that answer is past: missed firings are not made up. */
export function nextFiring(read: ReadDate, due: number, now: number, lowestQueueTime: number): Verdict {
  return judged(() => {
    const fromDue = read('next_run', due);
    const [from, next] = fromDue < now && due < now ? [now, read('next_run', now)] : [due, fromDue];
    if (next - from >= lowestQueueTime) return { due: next };
    if (next < from) return { reason: `Next Run is ${formatInstant(next)}, which is in the past.` };
    return {
      reason: `Next Run is ${(next - from) / 1000} seconds on, and the lowest queue time is ${counted(lowestQueueTime / 1000, 'second')}.`,
    };
  });
}
