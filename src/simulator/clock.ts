import TinyQueue from 'tinyqueue';
import type { Clock } from '../runtime/job.ts';

interface Timer {
  readonly due: number;
  readonly arrival: number;
  /** None once it is cancelled. */
  fire: (() => void) | undefined;
}

/** Stands still until it is moved. */
export class VirtualClock implements Clock {
  private readonly timers = new TinyQueue<Timer>([], (a, b) => a.due - b.due || a.arrival - b.arrival);
  private arrivals = 0;

  constructor(public now: number) {}

  at(due: number, fire: () => void): () => void {
    const timer: Timer = { due, arrival: this.arrivals++, fire };
    this.timers.push(timer);
    return () => void (timer.fire = undefined);
  }

  /** When the first timer is due, or Infinity. */
  nextDue(): number {
    while (this.timers.length > 0 && !this.timers.peek()!.fire) this.timers.pop();
    return this.timers.peek()?.due ?? Infinity;
  }

  /** Fires one timer that is due, if there is one. */
  fireDue(): boolean {
    if (this.nextDue() > this.now) return false;
    this.timers.pop()!.fire!();
    return true;
  }
}
