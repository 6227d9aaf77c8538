import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NO_STEP } from '../../engine/trace.ts';
import { StepTree } from './step-tree.ts';

function append(tree: StepTree, parents: readonly number[], nodes = parents.map(() => 0)): StepTree {
  tree.append({
    nodes: Int32Array.from(nodes),
    parents: Int32Array.from(parents),
    durations: new Float32Array(parents.length),
  });
  return tree;
}

// A block (1) makes two calls (2 and 3), whose steps take turns.
const INTERLEAVED = [NO_STEP, 0, 1, 1, 3, 2, 3, 0];

test('steps of concurrent calls are listed under their own call', () => {
  const tree = append(new StepTree(), INTERLEAVED);
  expect([...tree.rows]).toEqual([0, 1, 2, 5, 3, 4, 6, 7]);
  expect([...tree.rows].map((step) => tree.depthOf(step))).toEqual([0, 1, 2, 3, 2, 3, 3, 1]);
  expect([tree.isExpanded(2), tree.isExpanded(5)]).toEqual([true, undefined]);
});

test('collapsing all leaves the outermost call open, and uncovering opens the way to one step', () => {
  const tree = append(new StepTree(), INTERLEAVED);
  tree.setAllExpanded(false);
  expect([...tree.rows]).toEqual([0, 1, 7]);
  tree.uncover(6);
  expect([...tree.rows]).toEqual([0, 1, 2, 3, 4, 6, 7]);
});

test("finds a node's steps, among all or some", () => {
  const tree = append(new StepTree(), [NO_STEP, 0, 0, 0], [0, 7, 8, 7]);
  expect([...tree.stepsOf(7)]).toEqual([1, 3]);
  expect([...tree.stepsOf(7, Int32Array.of(2, 3))]).toEqual([3]);
});

test('any forest, in any batches and with any steps collapsed, is listed as a plain walk lists it', () => {
  const steps = fc.array(fc.record({ parent: fc.nat(), isCollapsed: fc.boolean(), endsBatch: fc.boolean() }));
  fc.assert(
    fc.property(steps, (drawn) => {
      const parents = drawn.map(({ parent }, step) => (parent % (step + 1)) - 1);
      const tree = new StepTree();
      const walk = (above: number): number[] =>
        parents
          .slice(0, tree.length)
          .flatMap((parent, step) =>
            parent === above ? [step, ...(drawn[step]!.isCollapsed ? [] : walk(step))] : [],
          );
      drawn.forEach(({ endsBatch }, last) => {
        if (!endsBatch) return;
        const first = tree.length;
        append(tree, parents.slice(first, last + 1));
        for (let step = first; step <= last; step++) tree.setExpanded(step, !drawn[step]!.isCollapsed);
        expect([...tree.rows]).toEqual(walk(NO_STEP));
      });
    }),
  );
});

test('holds 1.5 million steps, however deep', () => {
  const tree = append(
    new StepTree(),
    Array.from({ length: 1_500_000 }, (_, step) => step - 1),
  );
  expect([tree.rows.length, tree.rows.at(-1)]).toEqual([1_500_000, 1_499_999]);
});
