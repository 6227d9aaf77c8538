import { FUNCTION_TRIGGER } from '../../blocks/functions.ts';
import { library } from '../../blocks/index.ts';
import { bySavedOrder, pinPath, wireId, type Blueprint, type PinRef } from '../../blueprint/document.ts';
import { revise } from '../../blueprint/revise.ts';
import type { Problem } from '../../engine/node.ts';
import { check } from '../../engine/prepare.ts';
import { FLOW } from '../../engine/shape.ts';
import { programOf } from '../../simulator/program.ts';
import { boundsOf, GRID, snap } from '../canvas/geometry.ts';
import { buildScene, sceneBounds, type BlockView, type Scene, type WireView } from '../canvas/scene.ts';
import { newPartId } from '../workspace/ids.ts';
import { resolverFor } from '../workspace/program.ts';
import type { Blueprints } from '../workspace/workspace.ts';
import { freeName, type Added } from './add-block.ts';
import { CollapseRefusal, planCollapse, type CollapsePlan } from './collapse-plan.ts';
import { layOut } from './layout.ts';
import { placeBlocks } from './parts.ts';

/**
 * Moves blocks into a new function, under the rest of the blueprint, and puts a call in their place.
 * Gives the call's id. Throws a `CollapseRefusal` where that would change what the blueprint does.
 */
export function collapse(blueprints: Blueprints, id: string, ids: ReadonlySet<string>, name: string): Added {
  const sceneOf = (blueprint: Blueprint): Scene =>
    buildScene(blueprint, resolverFor(new Map(blueprints).set(id, blueprint), id));
  const errorsOf = (blueprint: Blueprint): Problem[] =>
    check(programOf(new Map(blueprints).set(id, blueprint), id).blueprints, library).filter(
      ({ severity }) => severity === 'error',
    );

  const scene = sceneOf(blueprints.get(id)!);
  const { blueprint, call, members } = rewire(scene, planCollapse(scene, ids), name);
  const known = new Set(errorsOf(scene.blueprint).map(({ message }) => message));
  const broken = errorsOf(blueprint).find(({ message }) => !known.has(message));
  if (broken)
    throw new CollapseRefusal(`The block ${broken.block} would not work afterwards. ${broken.message}`);

  const all = sceneBounds(scene)!;
  const { x, y } = boundsOf([...ids].map((block) => scene.blocks.get(block)!))!;
  const places = layOut(sceneOf(blueprint), members, {
    x: snap(all.x),
    y: snap(all.y + all.height + 5 * GRID),
  });
  return { blueprint: placeBlocks(blueprint, places.set(call, { x, y })), id: call };
}

/** One pin of the function for each out-pin that the wires start from, by that out-pin's path. */
function declarePins(
  wires: readonly WireView[],
  nameFor: (wire: WireView) => string,
): Map<string, { name: string; first: WireView }> {
  const pins = new Map<string, { name: string; first: WireView }>();
  const taken = new Set([FLOW]);
  for (const first of wires) {
    if (pins.has(pinPath(first.wire.from))) continue;
    const name = freeName(nameFor(first), (candidate) => taken.has(candidate));
    taken.add(name);
    pins.set(pinPath(first.wire.from), { name, first });
  }
  return pins;
}

function rewire(
  scene: Scene,
  plan: CollapsePlan,
  name: string,
): { blueprint: Blueprint; call: string; members: Set<string> } {
  const { inside, shared, entry } = plan;
  const inputs = declarePins(plan.inputs, ({ wire }) =>
    wire.from.pin === 'result' ? wire.to.pin : wire.from.pin,
  );
  const outputs = declarePins(plan.outputs, ({ wire }) => wire.from.pin);
  const typesOf = (pins: typeof inputs): Record<string, string> =>
    Object.fromEntries([...pins.values()].map((pin) => [pin.name, pin.first.type]));
  const [trigger, call, end] = ['function', 'call', 'return'].map((stem) =>
    newPartId(stem, scene.blocks),
  ) as [string, string, string];
  const innerIds = new Map(
    [...inside].map((view) => [
      view.id,
      shared.has(view) ? newPartId(view.face.title, scene.blocks) : view.id,
    ]),
  );
  const inner = ({ block, pin }: PinRef): PinRef => ({ block: innerIds.get(block)!, pin });
  const hasLeft = (view: BlockView): boolean => inside.has(view) && !shared.has(view);

  const blueprint = revise(scene.blueprint, (writer) => {
    const join = (from: PinRef, to: PinRef): void =>
      writer.append('wires', { id: wireId(from, to), from, to });
    const flowOf = (block: string): PinRef => ({ block, pin: FLOW });
    writer.append('blocks', { id: call, type: 'function_custom_execute', settings: { function: name } });
    writer.append('blocks', {
      id: trigger,
      type: FUNCTION_TRIGGER,
      settings: { name, inputs: typesOf(inputs), outputs: typesOf(outputs) },
    });
    for (const view of shared) writer.append('blocks', { ...view.block, id: innerIds.get(view.id)! });

    for (const { id, wire, from, to } of [...scene.wires.values()].sort((a, b) =>
      bySavedOrder(a.wire, b.wire),
    )) {
      if (hasLeft(from) !== hasLeft(to)) writer.remove('wires', id);
      if (inside.has(from) && inside.has(to) && (shared.has(from) || shared.has(to)))
        join(inner(wire.from), inner(wire.to));
    }
    for (const { id, wire } of plan.arrivals) {
      writer.remove('wires', id);
      writer.put('wires', { ...wire, id: wireId(wire.from, flowOf(call)), to: flowOf(call) });
    }
    for (const target of plan.continuations) join(flowOf(call), target);
    for (const { name: pin, first } of inputs.values()) join(first.wire.from, { block: call, pin });
    for (const { wire } of plan.inputs)
      join({ block: trigger, pin: inputs.get(pinPath(wire.from))!.name }, inner(wire.to));
    if (entry) join(flowOf(trigger), flowOf(entry.id));

    if (outputs.size === 0) return;
    // As the trigger's last path, Return runs once every other path has.
    writer.append('blocks', { id: end, type: 'function_return', settings: { function: name } });
    join(flowOf(trigger), flowOf(end));
    for (const { name: pin, first } of outputs.values()) join(inner(first.wire.from), { block: end, pin });
    for (const { id, wire } of plan.outputs) {
      writer.remove('wires', id);
      join({ block: call, pin: outputs.get(pinPath(wire.from))!.name }, wire.to);
    }
  });
  return { blueprint, call, members: new Set([trigger, end, ...innerIds.values()]) };
}
