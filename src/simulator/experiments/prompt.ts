// The worker's side of the console's input.
import { isArray, isObject, type Json } from '../../blueprint/json.ts';
import { keysOf } from '../../blueprint/preview.ts';
import type { Node } from '../../engine/node.ts';
import type { Kept } from '../../engine/retention.ts';
import { NO_STEP, type Trace } from '../../engine/trace.ts';
import { parseExpression } from '../debug/expression.ts';
import { callOf, Moment, type StepValue } from '../debug/moment.ts';
import { titleOf } from '../describe.ts';
import type { Preview, ValueRef } from '../messages.ts';
import { previewOf } from '../value-pages.ts';

const MOST_SUGGESTIONS = 50;
const HINT_LENGTH = 40;
const PLAIN_NAME = /^[A-Za-z_]\w*$/;

/** The chosen step, or with `NO_STEP`, the end of the trigger's latest call. */
export interface Place {
  readonly step: number;
  readonly trigger: string | undefined;
}

export interface Answer {
  readonly preview: Preview;
  readonly ref: ValueRef;
}

export interface Suggestion {
  /** What replaces the word that is being typed. */
  readonly text: string;
  readonly hint: string;
}

interface Source {
  readonly nodes: readonly Node[];
  readonly trace: Trace;
}

/** With where its trail starts: the one pin or variable that was read, or the call that returned it. */
interface KeptAnswer {
  readonly value: Kept;
  readonly read?: StepValue;
  readonly call?: number;
}

class WatchedMoment extends Moment {
  readonly reads: StepValue[] = [];

  override read(value: StepValue | undefined): Kept {
    if (value) this.reads.push(value);
    return super.read(value);
  }
}

export class Prompt {
  readonly answers: KeptAnswer[] = [];

  constructor(private readonly source: () => Source) {}

  /** Throws an error that can be shown as it is. */
  read(text: string, place: Place): Answer & { readonly step: number } {
    const moment = this.momentAt(place);
    const value = parseExpression(text)(moment);
    const read = moment.reads.length === 1 ? moment.reads[0] : undefined;
    return { ...this.keep({ value, read }), step: read?.step ?? moment.step };
  }

  /** As `read`, but the whole value. */
  evaluate(text: string, place: Place): { value: Json } {
    return { value: parseExpression(text)(this.momentAt(place)) };
  }

  keep(kept: KeptAnswer): Answer {
    return { preview: previewOf(kept.value), ref: { of: 'answer', answer: this.answers.push(kept) - 1 } };
  }

  /** The names that start with a word, and the pins of the blocks whose title does. */
  suggest(word: string, place: Place): Suggestion[] {
    if (this.source().trace.length === 0) return [];
    const moment = this.momentAt(place);
    const starts = (text: string): boolean => text.toLowerCase().startsWith(word.toLowerCase());
    const found = new Map<string, () => string>();
    const offer = (text: string, value: () => Kept | undefined, title = ''): void => {
      const hint = () => [title, previewOf(value() ?? null, HINT_LENGTH).text].filter(Boolean).join(' · ');
      if (!found.has(text) && (starts(text) || (title && starts(title)))) found.set(text, hint);
    };
    const pinsOf = ({ shape }: Node): string[] => [...shape.outputs, ...shape.inputs].map(({ id }) => id);
    for (const name of [...moment.variables.keys(), ...moment.inputs, ...pinsOf(moment.node)])
      offer(spell(name), () => moment.named(name));
    for (const node of moment.blocks) {
      for (const pin of pinsOf(node))
        offer(spell(node.block.id) + field(pin), () => moment.read(moment.find(node, pin)), titleOf(node));
    }
    const owner = word.slice(0, Math.max(0, word.lastIndexOf('.')));
    for (const [key, value] of fieldsOf(owner, moment)) offer(`${owner}.${key}`, () => value);
    return [...found].slice(0, MOST_SUGGESTIONS).map(([text, hint]) => ({ text, hint: hint() }));
  }

  private momentAt({ step, trigger }: Place): WatchedMoment {
    const { nodes, trace } = this.source();
    if (trace.length === 0) throw new Error('Nothing has run yet, so there is nothing to read.');
    return new WatchedMoment(nodes, trace, step === NO_STEP ? endOfCall(nodes, trace, trigger) : step);
  }
}

function endOfCall(nodes: readonly Node[], trace: Trace, trigger: string | undefined): number {
  const isCall = (step: number): boolean => {
    const { blueprint, block } = nodes[trace.nodes[step]!]!;
    return trace.parents[step] === NO_STEP && blueprint === 0 && block.id === trigger;
  };
  let [call, end] = [trace.length - 1, trace.length - 1];
  while (call >= 0 && !isCall(call)) call--;
  if (call >= 0) while (callOf(nodes, trace, end) !== call) end--;
  return end;
}

const field = (name: string): string => (PLAIN_NAME.test(name) ? `.${name}` : `[${JSON.stringify(name)}]`);
const spell = (name: string): string => (PLAIN_NAME.test(name) ? name : `$${field(name)}`);

function fieldsOf(owner: string, moment: Moment): [string, Json][] {
  try {
    const value = parseExpression(owner)(moment);
    if (isArray(value) || typeof value === 'string') return [['length', value.length]];
    return isObject(value)
      ? keysOf(value).flatMap((key) => (PLAIN_NAME.test(key) ? [[key, value[key]!]] : []))
      : [];
  } catch {
    // What has been typed so far need not mean anything.
    return [];
  }
}
