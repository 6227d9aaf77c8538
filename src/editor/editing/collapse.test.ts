import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Blueprint } from '../../blueprint/document.ts';
import { simulate } from '../../simulator/simulate.ts';
import { fn, toBlueprint, type BlockSketch, type Sketch } from '../../testing/sketch.ts';
import { CollapseRefusal } from './collapse-plan.ts';
import { collapse } from './collapse.ts';

const collapsed = (blueprint: Blueprint, ids: string[]) =>
  collapse(new Map([['b', blueprint]]), 'b', new Set(ids), 'part').blueprint;

async function outcome(blueprint: Blueprint) {
  const report = await simulate([{ file: 'f', blueprint }], {
    function: 'main',
    input: { n: 2 },
    now: 0,
    seed: 1,
    trace: false,
  });
  return { status: report.status, logged: report.console.map(({ message }) => message) };
}

const signatureOf = ({ blocks }: Blueprint) =>
  [...blocks.values()].find(({ settings }) => settings?.name === 'part')!.settings;

const counting: Sketch = {
  blocks: {
    main: fn('main', { n: 'number' }),
    loop: 'loop_count',
    twice: ['number_multiply', { b: 2 }],
    keep: 'loop_collect',
    log: 'console_log',
  },
  wires: [
    'main > loop',
    'loop.body > keep',
    'loop.done > log',
    'main.n > loop.count',
    'loop.index > twice.a',
    'twice.result > keep.value',
    'loop.results > log.message',
  ],
};

describe('collapsing into a function', () => {
  it('works out the inputs and outputs, and takes along a data block that depends on the selection', async () => {
    const after = collapsed(toBlueprint(counting), ['loop', 'keep']);
    expect(signatureOf(after)).toEqual({
      name: 'part',
      inputs: { n: 'number' },
      outputs: { results: 'array' },
    });
    expect(await outcome(after)).toEqual({ status: 'completed', logged: [[0, 2]] });
  });

  it('calls a function of data blocks just before their reader', async () => {
    const after = collapsed(toBlueprint(counting), ['twice']);
    expect(signatureOf(after)).toEqual({
      name: 'part',
      inputs: { index: 'number' },
      outputs: { result: 'number' },
    });
    expect(await outcome(after)).toEqual({ status: 'completed', logged: [[0, 2]] });
  });

  it.each([
    [['main', 'loop'], 'Leave Function main out'],
    [['loop'], 'one way out'],
    [['keep', 'log'], 'one start'],
    [['keep'], 'works only in a loop'],
  ])('refuses %j', (ids, reason) => {
    expect(() => collapsed(toBlueprint(counting), ids)).toThrow(reason);
  });

  it('never changes what a blueprint does', async () => {
    const FLOW: [BlockSketch, string[], string?, string?][] = [
      ['console_log', ['flow'], 'message'],
      ['console_log', ['flow'], 'message'],
      ['branch', ['true', 'false'], 'condition'],
      [
        ['sequence', {}, { count: 2 }],
        ['then_1', 'then_2'],
      ],
      [['loop_count', { count: 2 }], ['body', 'done'], undefined, 'index'],
      [['variable_add', {}, { name: 'x' }], ['flow'], undefined, 'value'],
      ['flow_cancel', []],
    ];
    const pick = <T>(items: T[], n: number) => items[n % items.length]!;
    const steps = fc.array(fc.array(fc.nat(999), { minLength: 7, maxLength: 7 }), {
      minLength: 2,
      maxLength: 7,
    });
    let collapses = 0;
    const property = fc.asyncProperty(
      steps,
      fc.nat(99),
      fc.nat(3),
      fc.nat(255),
      async (rolls, first, length, mask) => {
        const blocks: Record<string, BlockSketch> = { main: fn('main', { n: 'number' }) };
        const [wires, exits, numbers] = [[] as string[], ['main.flow'], ['main.n']];
        rolls.forEach(([kind, from, join, a, b, operation, far], i) => {
          const [block, outputs, input, output] = pick(FLOW, kind);
          blocks[`f${i}`] = block;
          const sources = new Set([
            pick(far % 3 ? exits.slice(-2) : exits, from),
            ...(join % 5 ? [] : [pick(exits, join)]),
          ]);
          for (const source of sources) wires.push(`${source} > f${i}`);
          if (input) {
            blocks[`d${i}`] =
              input === 'condition'
                ? 'condition_less_than'
                : pick(['number_add', 'number_add', 'number_divide'], operation);
            wires.push(
              `${pick(numbers, a)} > d${i}.a`,
              `${pick(numbers, b)} > d${i}.b`,
              `d${i}.result > f${i}.${input}`,
            );
            if (input === 'message') numbers.push(`d${i}.result`);
          }
          exits.push(...outputs.map((pin) => `f${i}.${pin}`));
          if (output) numbers.push(`f${i}.${output}`);
        });
        const before = toBlueprint({ blocks, wires });
        const expected = await outcome(before);
        // A run that fails may fail a few steps sooner, since a call reads its inputs first.
        if (expected.status === 'invalid' || expected.status === 'failed') return;
        const flowIds = rolls
          .map((_, i) => `f${i}`)
          .slice(first % rolls.length)
          .slice(0, length);
        const ids = [
          ...flowIds,
          ...rolls.map((_, i) => `d${i}`).filter((id, i) => id in blocks && mask & (1 << i)),
        ];
        try {
          const after = collapsed(before, ids);
          collapses++;
          expect(await outcome(after)).toEqual(expected);
        } catch (error) {
          if (!(error instanceof CollapseRefusal)) throw error;
        }
      },
    );
    await fc.assert(property, { seed: 7, numRuns: 1500 });
    expect(collapses).toBeGreaterThan(200);
  });
});
