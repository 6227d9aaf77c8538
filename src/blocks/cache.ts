import { defineBlock } from '../engine/definition.ts';
import { pin } from '../engine/pins.ts';
import { action } from '../engine/shape.ts';
import { toMilliseconds } from './failing.ts';

const keyPin = pin('key', 'value');

export const cacheBlocks = [
  defineBlock({
    type: 'cache_set',
    title: 'Set cache',
    group: 'cache',
    help: 'Keeps a value under a key for every run, for some seconds or until it is removed.',
    keywords: 'remember expiry',
    shape: action({
      inputs: [keyPin, pin('value', 'any'), pin('seconds', 'number', { optional: true })],
      run(key, value, seconds) {
        return this.host.services.cache.set(key, value, toMilliseconds(seconds ?? Infinity));
      },
    }),
  }),
  defineBlock({
    type: 'cache_get',
    title: 'Get cache',
    group: 'cache',
    help: 'Reads the value under a key. Found is false when there is none, or it has expired.',
    shape: action({
      inputs: [keyPin],
      outputs: [pin('value', 'any'), pin('found', 'condition')],
      async run(key) {
        const value = await this.host.services.cache.get(key);
        return [value ?? null, value !== undefined] as const;
      },
    }),
  }),
  defineBlock({
    type: 'cache_remove',
    title: 'Remove from cache',
    group: 'cache',
    help: 'Forgets the value under a key.',
    keywords: 'delete',
    shape: action({
      inputs: [keyPin],
      run(key) {
        return this.host.services.cache.remove(key);
      },
    }),
  }),
];
