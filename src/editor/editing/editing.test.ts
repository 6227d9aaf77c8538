import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { library } from '../../blocks/index.ts';
import { inSavedOrder, type Blueprint } from '../../blueprint/document.ts';
import { readBlueprint, writeBlueprint } from '../../blueprint/file.ts';
import { PIN_TYPES, type PinType } from '../../blueprint/pin-types.ts';
import { check } from '../../engine/prepare.ts';
import { programOf } from '../../simulator/program.ts';
import { fn, toBlueprint, type Sketch } from '../../testing/sketch.ts';
import { faceOf } from '../canvas/face.ts';
import { grow, overlaps } from '../canvas/geometry.ts';
import { restoreBlock, restoreBlueprint } from '../history/restore.ts';
import { templateFor, usualBlockFor } from './add-block.ts';
import { placeUnplaced, sceneOfNewcomer } from './arrange.ts';
import { extractFragment, insertFragment } from './fragment.ts';
import { callersOf, changeNamespace } from './references.ts';
import { changeSetting } from './settings.ts';
import { bestPin } from './wiring.ts';

const workspaceOf = (sketches: Record<string, Sketch>) =>
  new Map(Object.entries(sketches).map(([id, sketch]) => [id, toBlueprint(sketch)]));
const wiresOf = ({ wires }: Blueprint) => inSavedOrder(wires).map(({ id }) => id);
const call = (name: string, values = {}) => ['function_custom_execute', values, { function: name }] as const;
const targetOf = (blueprint: Blueprint, block: string) => blueprint.blocks.get(block)!.settings!.function;

const workspace = workspaceOf({
  tax: {
    namespace: 'tax',
    blocks: {
      rate: fn('rate', { amount: 'number', label: 'value' }, { amount: 'number' }),
      end: ['function_return', {}, { function: 'rate' }],
      inner: call('rate', { amount: 5, label: 'x' }),
    },
    wires: ['rate > end', 'rate.amount > end.amount', 'main > inner'],
  },
  shop: {
    namespace: 'shop',
    blocks: {
      rate: fn('rate', { amount: 'number' }),
      own: call('rate', { amount: 1 }),
      far: call('tax.rate'),
      both: ['parallel_functions', {}, { functions: ['rate', 'tax.rate'] }],
      seven: ['number_custom', { value: 7 }],
      log: ['console_log', { message: 'tax.rate' }],
    },
    wires: ['main > own > far > both > log', 'seven.result > far.amount', 'far.amount > log.message'],
  },
  other: { blocks: { broken: 'no_such_type' }, wires: [] },
});

describe('renaming', () => {
  it('rewrites exactly the references to a function, in every blueprint', () => {
    const after = changeSetting(workspace, 'tax', 'rate', 'name', 'vat');
    expect(['end', 'inner'].map((id) => targetOf(after.get('tax')!, id))).toEqual(['vat', 'vat']);
    const shop = after.get('shop')!;
    expect(['own', 'far'].map((id) => targetOf(shop, id))).toEqual(['rate', 'tax.vat']);
    expect(shop.blocks.get('both')!.settings).toEqual({ functions: ['rate', 'tax.vat'] });
    expect(shop.blocks.get('log')).toBe(workspace.get('shop')!.blocks.get('log'));
    expect(after.get('other')).toBe(workspace.get('other'));
  });

  it('carries the wires and values of an input, and leaves an output of the same name', () => {
    const after = changeSetting(
      workspace,
      'tax',
      'rate',
      'inputs',
      { net: 'number', label: 'value' },
      { from: 'amount', to: 'net' },
    );
    expect(wiresOf(after.get('tax')!)).toContain('rate.net>end.amount');
    expect(after.get('tax')!.blocks.get('inner')!.values).toEqual({ net: 5, label: 'x' });
    expect(wiresOf(after.get('shop')!).slice(-2)).toEqual(['seven.result>far.net', 'far.amount>log.message']);
    expect(after.get('shop')!.blocks.get('own')!.values).toEqual({ amount: 1 });
  });

  it('follows a namespace', () => {
    const after = changeNamespace(workspace, 'tax', 'duty');
    expect(targetOf(after.get('shop')!, 'far')).toBe('duty.rate');
    expect(targetOf(after.get('tax')!, 'inner')).toBe('rate');
  });
});

describe("changing a block's pins", () => {
  it('keeps the wires and values that still fit', () => {
    const asText = changeSetting(workspace, 'tax', 'rate', 'inputs', { amount: 'value', label: 'value' });
    expect(wiresOf(asText.get('shop')!)).toContain('seven.result>far.amount');
    expect(wiresOf(asText.get('tax')!)).toEqual(['rate.flow>end.flow', 'main.flow>inner.flow']);
    expect(asText.get('tax')!.blocks.get('inner')!.values).toEqual({ label: 'x' });
  });

  it('keeps every wire while a call names no function that exists', () => {
    const after = changeSetting(workspace, 'shop', 'far', 'function', 'gone');
    expect(wiresOf(after.get('shop')!)).toEqual(wiresOf(workspace.get('shop')!));
  });
});

it('runs a blueprint with those it calls, and no others', () => {
  expect(programOf(workspace, 'shop').ids).toEqual(['shop', 'tax']);
  expect(programOf(workspace, 'tax').ids).toEqual(['tax']);
});

it('lists the callers of a function, without its Return blocks', () => {
  expect(
    callersOf(workspace, 'tax', 'rate').map(({ blueprintId, block }) => `${blueprintId} ${block.id}`),
  ).toEqual(['tax inner', 'shop far', 'shop both']);
});

describe('pasting', () => {
  const pasted = (from: string, blocks: string[], into: string) => {
    const text = writeBlueprint(
      extractFragment(workspace, from, { blocks: new Set(blocks), notes: new Set() }),
    );
    const inserted = insertFragment(workspace, into, readBlueprint(text), { x: 0, y: 0 });
    return { ...inserted, added: [...inserted.blocks].map((id) => inserted.blueprint.blocks.get(id)!) };
  };

  it('keeps a call pointing at the same function in another namespace', () => {
    expect(pasted('tax', ['inner'], 'shop').added[0]!.settings).toEqual({ function: 'tax.rate' });
    expect(pasted('shop', ['far'], 'tax').added[0]!.settings).toEqual({ function: 'rate' });
  });

  it('gives a copied function a free name that its own blocks follow, and leaves the original', () => {
    const { added, blueprint } = pasted('tax', ['rate', 'end'], 'tax');
    expect(added.map(({ settings }) => settings!.name ?? settings!.function)).toEqual(['rate_2', 'rate_2']);
    expect(wiresOf(blueprint).slice(-2)).toEqual([
      `${added[0]!.id}.flow>${added[1]!.id}.flow`,
      `${added[0]!.id}.amount>${added[1]!.id}.amount`,
    ]);
    for (const [id, block] of workspace.get('tax')!.blocks) expect(blueprint.blocks.get(id)).toBe(block);
    expect(check([blueprint], library)).toEqual([]);
  });
});

it('has a usual block that fits each side of each pin type', () => {
  const scene = sceneOfNewcomer(workspace.get('tax')!, new Map());
  for (const type of Object.keys(PIN_TYPES) as PinType[]) {
    for (const side of ['in', 'out'] as const) {
      const template = templateFor(library.get(usualBlockFor({ type, side }))!, scene);
      expect(
        bestPin(faceOf(template, scene.resolve(template)), { type, side }),
        `${side} ${type}`,
      ).toBeDefined();
    }
  }
});

describe('layout', () => {
  const viewsOf = (sketch: Sketch) =>
    sceneOfNewcomer(placeUnplaced(toBlueprint(sketch), new Map()), new Map());

  it('never lets blocks overlap, even with cycles', () => {
    const ends = fc.uniqueArray(fc.tuple(fc.nat(11), fc.nat(11)), { selector: String, maxLength: 25 });
    const property = fc.property(ends, (pairs) => {
      const blocks = Object.fromEntries(
        Array.from({ length: 12 }, (_, i) => [`b${i}`, i % 2 ? 'number_add' : 'console_log']),
      );
      const wires = pairs.map(([a, b]) =>
        a % 2 ? `b${a}.result > b${b}.${b % 2 ? 'a' : 'message'}` : `b${a} > b${b}`,
      );
      const views = [...viewsOf({ blocks, wires }).blocks.values()];
      for (const a of views) expect(views.filter((b) => overlaps(grow(a, 4), b))).toEqual([a]);
    });
    fc.assert(property, { seed: 3 });
  });

  it('keeps a flow on one line, with later paths and data blocks under it', () => {
    const { blocks, wires } = viewsOf({
      blocks: { branch: 'branch', yes: 'console_log', no: 'console_log', test: 'condition_is_true' },
      wires: ['main > branch', 'branch.true > yes', 'branch.false > no', 'test.result > branch.condition'],
    });
    const y = (id: string) => blocks.get(id)!.y;
    expect([y('branch'), y('yes')]).toEqual([y('main'), y('main')]);
    expect(Math.min(y('no'), y('test'))).toBeGreaterThan(y('main'));
    for (const { start, end } of wires.values()) expect(end.x).toBeGreaterThan(start.x);
  });

  it('takes a chain of 50,000 blocks', () => {
    const ids = Array.from({ length: 50_000 }, (_, i) => `b${i}`);
    const { blocks } = viewsOf({
      blocks: Object.fromEntries(ids.map((id) => [id, 'console_log'])),
      wires: [['main', ...ids].join(' > ')],
    });
    expect(new Set([...blocks.values()].map(({ x }) => x)).size).toBe(50_001);
  });
});

it('carries callers along when a restore brings back the old names of a function and its pins', () => {
  const renamed = changeSetting(
    changeSetting(workspace, 'tax', 'rate', 'name', 'vat'),
    'tax',
    'rate',
    'inputs',
    { net: 'number', label: 'value' },
    { from: 'amount', to: 'net' },
  );
  const old = workspace.get('tax')!;
  for (const restored of [restoreBlueprint(renamed, 'tax', old), restoreBlock(renamed, 'tax', old, 'rate')]) {
    for (const id of ['tax', 'shop'])
      expect(writeBlueprint(restored.get(id)!)).toBe(writeBlueprint(workspace.get(id)!));
  }
});
