import TinyQueue from 'tinyqueue';
import { LATEST_INSTANT } from '../blueprint/dates.ts';

interface Timer {
  readonly due: number;
  readonly arrival: number;
  readonly fire: () => void;
}

/** Stands still until it is told to jump to the next timer. */
export class VirtualClock {
  private readonly timers = new TinyQueue<Timer>([], (a, b) => a.due - b.due || a.arrival - b.arrival);
  private arrivals = 0;

  constructor(public now: number) {}

  get sleepers(): number {
    return this.timers.length;
  }

  sleep(milliseconds: number): Promise<void> {
    const due = this.now + milliseconds;
    if (due > LATEST_INSTANT) throw new Error('The wait would end after the year 9999.');
    return new Promise((fire) => this.timers.push({ due, arrival: this.arrivals++, fire }));
  }

  jump(): void {
    const timer = this.timers.pop()!;
    this.now = timer.due;
    timer.fire();
  }
}
