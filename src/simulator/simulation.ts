import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { mersenne } from 'pure-rand/generator/mersenne';
import type { Json, JsonArray } from '../blueprint/json.ts';
import { DEFAULT_LIMITS, type Host, type Limits, type LogLevel } from '../engine/host.ts';
import type { Node } from '../engine/node.ts';
import type { Entry, Plan } from '../engine/prepare.ts';
import { Run } from '../engine/run.ts';
import { NO_STEP, type Trace } from '../engine/trace.ts';
import { VirtualClock } from './clock.ts';

const STEPS_PER_SLICE = 500;

export interface LogLine {
  readonly level: LogLevel;
  readonly message: Json;
  readonly node: Node;
  /** On the virtual clock. */
  readonly time: number;
  /** Its step in the trace, or `NO_STEP`. */
  readonly step: number;
}

export interface SimulationOptions {
  readonly now: number;
  readonly seed: number;
  readonly onLog: (line: LogLine) => void;
  readonly trace?: Trace;
  readonly limits?: Limits;
  /** Called between slices of work. Everything, the clock too, stands still until a promise that it returns settles. */
  readonly pace?: () => Promise<void> | undefined;
}

/** A Host with a virtual clock and seeded randomness, and the loop that drives a run on it. */
export class Simulation implements Host {
  readonly limits: Limits;
  private readonly clock: VirtualClock;
  private readonly generator: ReturnType<typeof mersenne>;
  private current: Run | undefined;
  private onWake: (() => void) | undefined;

  constructor(
    private readonly plan: Plan,
    private readonly options: SimulationOptions,
  ) {
    this.limits = options.limits ?? DEFAULT_LIMITS;
    this.clock = new VirtualClock(options.now);
    this.generator = mersenne(options.seed);
  }

  /** Runs a function to its end. `inputs` come from `readInputs`. */
  async call(entry: Entry, inputs: JsonArray): Promise<Run> {
    const run = (this.current = new Run(this.plan, entry, inputs, this, this.options.trace));
    while (run.status === 'running') {
      if (run.canAdvance) run.advance(STEPS_PER_SLICE);
      else {
        const woken = new Promise<void>((resolve) => (this.onWake = resolve));
        // A call that waits for anything but the clock is still working, so time must not pass.
        if (run.waiting === this.clock.sleepers) this.clock.jump();
        await woken;
      }
      const pause = this.options.pace?.();
      if (pause) await pause;
    }
    return run;
  }

  /** Ends the run as cancelled. */
  stop(): void {
    this.current?.end('cancelled', null);
    this.wake();
  }

  now(): number {
    return this.clock.now;
  }

  random(): number {
    return uniformFloat64(this.generator);
  }

  sleep(milliseconds: number): Promise<void> {
    const slept = this.clock.sleep(milliseconds);
    this.wake();
    return slept;
  }

  log(level: LogLevel, message: Json, node: Node): void {
    const { trace, onLog } = this.options;
    // The block's step is recorded right after its function returns.
    onLog({ level, message, node, time: this.now(), step: trace?.hasRoom ? trace.length : NO_STEP });
  }

  wake(): void {
    this.onWake?.();
  }
}
