// What the page and the worker say to each other about debugging.
import type { DataType } from '../../blueprint/pin-types.ts';
import type { Preview } from '../messages.ts';
import type { StepValue } from './moment.ts';

export type Breakpoint = { readonly condition?: string; readonly isOff?: true };
/** By block id. */
export type Breakpoints = Readonly<Record<string, Breakpoint>>;

/** What a simulation pauses for. */
export interface PauseRules {
  /** For each blueprint. */
  readonly breakpoints: readonly Breakpoints[];
  readonly onSystemError?: boolean;
  readonly onNoSuccess?: boolean;
}

export type Resumption = 'continue' | 'over' | 'into' | 'out';

export interface Pause {
  /** Tells one pause from the next. */
  readonly id: number;
  readonly reason: 'breakpoint' | 'faulty condition' | 'step' | 'system error' | 'no success';
  readonly message?: string;
  readonly node: number;
  /** For a system error, the data block that could not be computed, or else `node` again. */
  readonly cause: number;
  /** The block has read its inputs, and has had no effect yet. */
  readonly isBefore: boolean;
  /** `NO_STEP` when the trace is full. */
  readonly step: number;
  /** When the trace is full, this is read from the run itself. */
  readonly moment?: MomentView;
}

export interface NamedValue {
  readonly name: string;
  readonly type: DataType;
  readonly value: Preview;
  /** None when the trace does not have it. */
  readonly source?: StepValue;
}

export interface FrameView {
  readonly title: string;
  /** A call's arguments, in short. */
  readonly inputs: string;
  /** The title of the block that it has got to, and that block's step. */
  readonly at: string;
  readonly step: number;
  readonly isPass: boolean;
}

export interface BlockPins {
  readonly node: number;
  readonly title: string;
  readonly inputs: readonly NamedValue[];
  readonly outputs: readonly NamedValue[];
}

export interface MomentView {
  /** Innermost first. */
  readonly stack: readonly FrameView[];
  readonly variables: readonly NamedValue[];
  /** The step's own block, and then those that ran before it in this call, the latest first. */
  readonly blocks: readonly BlockPins[];
  readonly blocksLeftOut: number;
}

/** One value that went into another. It reads as "name = value, how, the step's block". */
export interface Origin {
  readonly name: string;
  readonly value: Preview;
  readonly how: string;
  readonly step: number;
  /** What to ask about to go further back. None at the end of the trail. */
  readonly next?: StepValue;
}

export interface Origins {
  readonly list: readonly Origin[];
  readonly leftOut: number;
}
