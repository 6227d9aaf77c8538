import { byNode, type Node, type Report } from './node.ts';
import type { DeclaredFunction } from './resolve.ts';
import { LOOP_BODY } from './shape.ts';

const MAX_LOOP_DEPTH = 1000;

/** Finds what each trigger reaches and each loop holds. `order` is the flow blocks, sorted topologically. */
export function checkFlow(order: readonly Node[], nodeCount: number, isWhole: boolean, report: Report): void {
  const entered = new Uint8Array(nodeCount);
  // Two of the triggers that reach a block are enough to show that one is not its own.
  const reachedBy = byNode<readonly Node[]>(nodeCount);
  for (const node of order) {
    const triggers = node.kind === 'trigger' ? [node] : reachedBy[node.index];
    node.live = triggers !== undefined;
    if (node.shape.needsLoop && !node.loop && (isWhole || node.live)) {
      report('error', node.block, "It works only in a loop. Wire it after a loop's Body pin.");
    }
    checkPlace(node, triggers, report);

    for (const { output, target } of node.links) {
      const loop = node.kind === 'loop' && output === LOOP_BODY ? node : node.loop;
      const depth = loop ? loop.loopDepth + 1 : 0;
      if (entered[target.index] && target.loop !== loop) {
        const inner = depth > target.loopDepth ? loop! : target.loop!;
        report(
          'error',
          target.block,
          `It is in the body of ${inner.label}, and is also reached from outside it.`,
        );
      }
      if (depth >= target.loopDepth) {
        target.loop = loop;
        target.loopDepth = depth;
      }
      entered[target.index] = 1;
      if (!triggers) continue;
      const others = reachedBy[target.index];
      reachedBy[target.index] = others ? [...new Set([...others, ...triggers])].slice(0, 2) : triggers;
    }
  }
}

function checkPlace(node: Node, triggers: readonly Node[] | undefined, report: Report): void {
  if (node.kind === 'loop' && node.loopDepth === MAX_LOOP_DEPTH) {
    report('error', node.block, `Loops may be nested ${MAX_LOOP_DEPTH} deep.`);
  }
  if (!node.shape.returnsFrom || node.resolved.faults.length > 0) return;
  const { name, blueprint, block } = node.shape.returnsFrom as DeclaredFunction;
  const stranger = triggers?.find((trigger) => trigger.blueprint !== blueprint || trigger.block.id !== block);
  if (stranger)
    report('error', node.block, `It returns from "${name}", but is reached from ${stranger.label}.`);
}
