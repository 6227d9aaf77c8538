import fc from 'fast-check';
import { expect, test } from 'vitest';
import { play } from '../testing/play.ts';
import { log, repeat, variable, type BlockSketch, type Sketch } from '../testing/sketch.ts';

// Random programs run on the engine and on a reference that remembers nothing, and so cannot be stale.

type Statement =
  | { kind: 'log' | 'add' | 'break'; reads: number }
  | { kind: 'branch' | 'loop'; reads: number; inside: Statement[] };
type Formula = { op: 'sum' | 'lesser'; a: number; b: number };

const choice = fc.nat(1000);
const { block: statements } = fc.letrec<{ block: Statement[]; statement: Statement }>((tie) => ({
  block: fc.array(tie('statement'), { minLength: 1, maxLength: 5 }),
  statement: fc.oneof(
    { maxDepth: 3 },
    fc.record({ kind: fc.constantFrom('log', 'log', 'log', 'add', 'add', 'break'), reads: choice }),
    fc.record({ kind: fc.constantFrom('branch', 'loop'), reads: choice, inside: tie('block') }),
  ),
}));
const formulas = fc.array(fc.record({ op: fc.constantFrom('sum', 'lesser'), a: choice, b: choice }), {
  minLength: 5,
});

/** An out-pin, with the way that the reference works it out. */
interface Term {
  pin: string;
  value(): number;
}
/** Says whether it broke out of a loop. */
type Action = () => boolean;

function compile(program: Statement[], pool: Formula[]) {
  const blocks: Record<string, BlockSketch> = {};
  const wires: string[] = [];
  const logged: number[] = [];
  let total = 0;
  let count = 0;
  const add = (block: BlockSketch, inputs: Record<string, string> = {}): string => {
    const id = `b${count++}`;
    blocks[id] = block;
    for (const [pin, from] of Object.entries(inputs)) wires.push(`${from} > ${id}.${pin}`);
    return id;
  };
  const pick = (terms: Term[], n: number): Term => terms.at(-1 - (n % Math.min(terms.length, 6)))!;

  const derive = (terms: Term[]): Term => {
    const formula = pool[count % pool.length]!;
    const [a, b] = [pick(terms, formula.a), terms[formula.b % terms.length]!];
    if (formula.op === 'sum') {
      const sum = add('number_add', { a: a.pin, b: b.pin });
      return {
        pin: `${add(['number_modulo', { b: 97 }], { a: `${sum}.result` })}.result`,
        value: () => (a.value() + b.value()) % 97,
      };
    }
    const less = add('condition_less_than', { a: a.pin, b: b.pin });
    const select = add('select', { condition: `${less}.result`, then: a.pin, else: b.pin });
    return { pin: `${select}.result`, value: () => Math.min(a.value(), b.value()) };
  };

  const compileList = (list: Statement[], from: string, outer: Term[], inLoop: boolean): Action => {
    const terms = [...outer];
    const actions = list.map((statement): Action => {
      terms.push(derive(terms));
      const read = pick(terms, statement.reads);
      const follow = (block: BlockSketch, inputs?: Record<string, string>) =>
        add(block, { ...inputs, flow: from });
      if (statement.kind === 'loop') {
        let index = 0;
        const passes = statement.reads % 4;
        const id = follow(repeat(passes));
        const body = compileList(
          statement.inside,
          `${id}.body`,
          [...terms, { pin: `${id}.index`, value: () => index }],
          true,
        );
        return () => {
          for (index = 0; index < passes; index++) if (body()) break;
          return false;
        };
      }
      if (statement.kind === 'branch') {
        const low = add(['condition_less_than', { b: 20 }], { a: read.pin });
        const arm = compileList(
          statement.inside,
          `${follow('branch', { condition: `${low}.result` })}.true`,
          terms,
          inLoop,
        );
        return () => read.value() < 20 && arm();
      }
      if (statement.kind === 'break' && inLoop) {
        follow('loop_break');
        return () => true;
      }
      if (statement.kind === 'add') {
        let output = 0;
        terms.push({ pin: `${follow(variable('add'), { by: read.pin })}.value`, value: () => output });
        return () => {
          output = total += read.value();
          return false;
        };
      }
      follow(log(), { message: read.pin });
      return () => {
        logged.push(read.value());
        return false;
      };
    });
    return () => actions.some((action) => action());
  };

  const one: Term = { pin: `${add(['number_custom', { value: 1 }])}.result`, value: () => 1 };
  compileList(program, 'main', [one], false)();
  return { sketch: { blocks, wires }, logged };
}

/** The data blocks in `order` that were computed again although no flow block upstream had run since. */
function computedNeedlessly({ wires }: Sketch, order: string[]): string[] {
  const ends = wires.map((wire) => wire.split(/ > |\./));
  const flowBlocks = new Set(ends.filter((end) => end.at(-1) === 'flow').map((end) => end.at(-2)!));
  const upstream = new Map<string, Set<string>>();
  for (const [from, , to] of ends) {
    if (to === undefined || flowBlocks.has(to) || from === 'main') continue;
    upstream.set(to, new Set([...(upstream.get(to) ?? []), ...(upstream.get(from!) ?? []), from!]));
  }
  const lastStep = new Map<string, number>();
  return order.filter((block, step) => {
    const before = lastStep.get(block);
    lastStep.set(block, step);
    if (before === undefined || flowBlocks.has(block)) return false;
    return ![...(upstream.get(block) ?? [])].some((id) => flowBlocks.has(id) && lastStep.get(id)! > before);
  });
}

test('no value is ever stale, and none is computed twice without cause', async () => {
  await fc.assert(
    fc.asyncProperty(statements, formulas, async (program, pool) => {
      const { sketch, logged } = compile(program, pool);
      const traced = await play(sketch);
      expect(traced).toMatchObject({ status: 'completed', logged });
      expect(computedNeedlessly(sketch, traced.order.split(' '))).toEqual([]);
      expect((await play(sketch, { trace: false })).logged).toEqual(logged);
    }),
    { seed: 1, numRuns: 500 },
  );
});
