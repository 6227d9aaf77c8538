import 'fake-indexeddb/auto';
import fc from 'fast-check';
import { library } from '../blocks/index.ts';
import type { Blueprint } from '../blueprint/document.ts';
import { writeBlueprint } from '../blueprint/file.ts';
import { revise } from '../blueprint/revise.ts';
import { buildScene, type Port, type Scene } from '../editor/canvas/scene.ts';
import { addBlock, templateFor } from '../editor/editing/add-block.ts';
import { tidy } from '../editor/editing/arrange.ts';
import { extractFragment, insertFragment } from '../editor/editing/fragment.ts';
import { moveParts, removeParts, setValue, updateBlock, updateNote } from '../editor/editing/parts.ts';
import { changeNamespace } from '../editor/editing/references.ts';
import { changeSetting } from '../editor/editing/settings.ts';
import * as wiring from '../editor/editing/wiring.ts';
import { newId, newPartId } from '../editor/workspace/ids.ts';
import { resolverFor } from '../editor/workspace/program.ts';
import { Workspace, type Blueprints } from '../editor/workspace/workspace.ts';
import { call, fn, log, toBlueprint } from './sketch.ts';

export const SAMPLE = toBlueprint({
  blocks: {
    helper: fn('helper', { who: 'value' }),
    call: call('helper', { who: 'Ada' }),
    first: log('first'),
    second: log(),
    one: ['number_custom', { value: 1 }],
    two: ['number_custom', { value: 2 }],
    sum: 'number_add',
  },
  wires: [
    'main > second',
    'main > first',
    'main > call',
    'one.result > sum.a',
    'sum.result > second.message',
  ],
});

/** A tab that hears from the others only when it is told to `refresh`. Tabs with one database name share a browser. */
export class Tab extends Workspace {
  readonly messages: string[];

  constructor(readonly databaseName = newId()) {
    const messages: string[] = [];
    const tell = (message: string): void => void messages.push(message);
    super({ databaseName, author: () => 'Ada', announce() {}, notify: tell, refuse: tell });
    this.messages = messages;
  }

  static async with(blueprint = SAMPLE): Promise<Tab> {
    const tab = new Tab();
    tab.create(blueprint, 'Created', 'id');
    await tab.refresh();
    return tab;
  }

  async another(): Promise<Tab> {
    const tab = new Tab(this.databaseName);
    await tab.refresh();
    return tab;
  }

  get blueprint(): Blueprint {
    return this.blueprints.get('id')!;
  }

  get text(): string {
    return writeBlueprint(this.blueprint);
  }

  change(recipe: (blueprint: Blueprint) => Blueprint, gesture?: string): void {
    this.edit('id', new Map([['id', recipe(this.blueprint)]]), { gesture });
  }

  perform({ name, picks, value, gesture }: Action): void {
    if (name === 'undo' || name === 'redo') return void this.take(name, 'id');
    const scene = buildScene(this.blueprint, resolverFor(this.blueprints, 'id'));
    const left = [...picks];
    const pick = <T>(items: Iterable<T>): T | undefined => {
      const all = [...items];
      return all[left.pop()! % all.length];
    };
    const result = OPERATIONS[name]({ scene, blueprint: this.blueprint, all: this.blueprints, pick, value });
    if (result) this.change(() => result, gesture && gesture + this.identity);
  }

  private readonly identity = newId();
}

interface Chance {
  scene: Scene;
  blueprint: Blueprint;
  all: Blueprints;
  pick<T>(items: Iterable<T>): T | undefined;
  value: Action['value'];
}

function portsOf(scene: Scene, side: 'in' | 'out'): Port[] {
  return [...scene.blocks.values()].flatMap((view) => view.face[side].map((pin) => ({ view, pin })));
}

function drawWire({ scene, blueprint, pick }: Chance, moves: boolean): Blueprint | undefined {
  const moved = moves ? pick(scene.wires.values())?.wire : undefined;
  const outputs = portsOf(scene, 'out');
  const port = moved
    ? outputs.find(({ view, pin }) => view.id === moved.from.block && pin.id === moved.from.pin)
    : pick(outputs);
  const draft = port && wiring.startDraft(scene, port, moved);
  const target = draft && pick(portsOf(scene, 'in').filter((each) => !wiring.refusalOf(draft, each)));
  return target && wiring.completeDraft(blueprint, draft, target);
}

const TYPES = ['console_log', 'number_add', 'branch', 'sequence', 'trigger_custom_function'];
const some = ({ blueprint, pick }: Chance) => ({
  blocks: new Set(
    [pick(blueprint.blocks.keys()), pick(blueprint.blocks.keys())].filter((id) => id !== undefined),
  ),
  notes: new Set([pick(blueprint.notes.keys())].filter((id) => id !== undefined)),
});

/** What the editor's own commands do, on parts picked by chance. */
const OPERATIONS = {
  add: ({ scene, pick }) =>
    addBlock(scene, templateFor(library.get(pick(TYPES)!)!, scene), { x: 0, y: 0 }).blueprint,
  remove: ({ blueprint, pick }) => removeParts(blueprint, { blocks: [pick(blueprint.blocks.keys()) ?? ''] }),
  move: (chance) => moveParts(chance.blueprint, some(chance), { x: chance.pick([-16, 16])!, y: 0 }),
  tidy: ({ scene }) => (scene.blocks.size > 0 ? tidy(scene, new Set(scene.blocks.keys())) : undefined),
  title: ({ blueprint, pick }) =>
    updateBlock(blueprint, pick(blueprint.blocks.keys()) ?? '', { title: pick(['A', 'B', undefined]) }),
  type({ scene, blueprint, pick, value }) {
    const port = pick(portsOf(scene, 'in').filter(({ pin }) => pin.declared));
    return port && setValue(blueprint, port.view.id, port.pin.id, value);
  },
  wire: (chance) => drawWire(chance, false),
  rewire: (chance) => drawWire(chance, true),
  unwire: ({ blueprint, pick }) => removeParts(blueprint, { wires: [pick(blueprint.wires.keys()) ?? ''] }),
  reorder({ blueprint, pick }) {
    const wire = pick(blueprint.wires.values());
    return wire && wiring.shiftTurn(blueprint, wire, pick([-1, 1] as const)!);
  },
  insert({ scene, blueprint, pick }) {
    const wire = pick(scene.wires.values());
    const view = wire && pick([...scene.blocks.values()].filter((each) => wiring.insertionInto(each, wire)));
    return view && wiring.insertOnWire(blueprint, view, wire);
  },
  duplicate: (chance) =>
    insertFragment(chance.all, 'id', extractFragment(chance.all, 'id', some(chance)), { x: 16, y: 16 })
      .blueprint,
  renameFunction: ({ all, pick }) =>
    changeSetting(all, 'id', 'helper', 'name', pick(['helper', 'greet'])!).get('id'),
  renameInput: ({ all }) =>
    changeSetting(all, 'id', 'helper', 'inputs', { name: 'value' }, { from: 'who', to: 'name' }).get('id'),
  namespace: ({ all, pick }) => changeNamespace(all, 'id', pick(['', 'shop'])!).get('id'),
  note: ({ blueprint }) =>
    revise(blueprint, (writer) =>
      writer.append('notes', {
        id: newPartId('note', blueprint.notes),
        kind: 'comment',
        text: '',
        at: [0, 0],
        size: [96, 48],
      }),
    ),
  write: ({ blueprint, pick }) =>
    updateNote(blueprint, pick(blueprint.notes.keys()) ?? '', { text: pick(['', 'To do']) }),
} satisfies Record<string, (chance: Chance) => Blueprint | undefined>;

export const anyAction = fc.record({
  name: fc.constantFrom(
    ...(Object.keys(OPERATIONS) as (keyof typeof OPERATIONS)[]),
    'wire',
    'wire',
    'undo',
    'undo',
    'redo',
  ),
  picks: fc.array(fc.nat(999), { minLength: 4, maxLength: 4 }),
  value: fc.constantFrom(
    undefined,
    null,
    1,
    1e21,
    'é\n',
    [1],
    { b: 1, a: 2 },
    { a: 2, b: 1 },
    { ['__proto__']: 1 },
  ),
  gesture: fc.constantFrom(undefined, 'held'),
});
export type Action = typeof anyAction extends fc.Arbitrary<infer T> ? T : never;
export const anyActions = fc.array(anyAction, { maxLength: 30, size: 'max' });
