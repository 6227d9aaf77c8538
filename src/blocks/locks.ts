import { defineBlock } from '../engine/definition.ts';
import { pin } from '../engine/pins.ts';
import { action } from '../engine/shape.ts';
import { attempt, OUTCOME, toMilliseconds } from './failing.ts';

const namePin = pin('name', 'value');

const outcomeOf = (work: Promise<void>): Promise<readonly [boolean, string]> =>
  attempt(0, () => work.then(() => [] as const));

export const lockBlocks = [
  defineBlock({
    type: 'function_claim_lock',
    title: 'Claim lock',
    group: 'locks',
    help: 'Takes a named lock if it is free. It is released when the run ends, at the latest.',
    keywords: 'mutex try',
    shape: action({
      inputs: [namePin],
      outputs: OUTCOME,
      run(name) {
        return outcomeOf(this.host.services.locks.claim(this, name, 0));
      },
    }),
  }),
  defineBlock({
    type: 'function_claim_lock_wait',
    title: 'Wait for lock',
    group: 'locks',
    help: 'Waits in line for a named lock, up to a time-out in seconds.',
    keywords: 'mutex claim',
    shape: action({
      inputs: [namePin, pin('timeout', 'number', { default: 30 })],
      outputs: OUTCOME,
      run(name, timeout) {
        return outcomeOf(this.host.services.locks.claim(this, name, toMilliseconds(timeout)));
      },
    }),
  }),
  defineBlock({
    type: 'function_claim_unlock',
    title: 'Release lock',
    group: 'locks',
    help: 'Gives up a lock that this flow holds.',
    keywords: 'mutex unlock',
    shape: action({
      inputs: [namePin],
      outputs: OUTCOME,
      run(name) {
        return outcomeOf(this.host.services.locks.release(this, name));
      },
    }),
  }),
];
