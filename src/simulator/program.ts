import { library } from '../blocks/index.ts';
import type { Block, Blueprint } from '../blueprint/document.ts';
import { isArray, own } from '../blueprint/json.ts';
import { declaredFunctions, lookUpFunction, type DeclaredFunction } from '../engine/resolve.ts';

const declarations = new WeakMap<Blueprint, readonly DeclaredFunction[]>();

export function functionsOf(blueprint: Blueprint): readonly DeclaredFunction[] {
  if (!declarations.has(blueprint)) declarations.set(blueprint, declaredFunctions(blueprint, 0, library));
  return declarations.get(blueprint)!;
}

/** The keys of a block's settings that name functions. */
export function functionSettings({ type }: Block): string[] {
  const settings = library.get(type)?.settings ?? {};
  return Object.keys(settings).filter(
    (key) => settings[key]!.kind === 'function' || settings[key]!.kind === 'functions',
  );
}

/** The function names in a block's settings, as they are written there. */
export function referencesOf(block: Block): string[] {
  if (!block.settings) return [];
  return functionSettings(block)
    .map((key) => own(block.settings, key) ?? null)
    .flatMap((value) => (isArray(value) ? value : [value]))
    .filter((name) => typeof name === 'string');
}

export interface Program {
  /** The id of each blueprint, by the index that problems and nodes carry. */
  readonly ids: readonly string[];
  readonly blueprints: readonly Blueprint[];
}

/** A blueprint, first, and those that it calls into. Faults in any other blueprint do not stop it from running. */
export function programOf(blueprints: ReadonlyMap<string, Blueprint>, id: string): Program {
  const declaredIn = new Map<string, string[]>();
  for (const [owner, blueprint] of blueprints) {
    for (const { name } of functionsOf(blueprint))
      declaredIn.set(name, [...(declaredIn.get(name) ?? []), owner]);
  }
  const ids = new Set([id]);
  for (const member of ids) {
    const { blocks, namespace } = blueprints.get(member)!;
    for (const block of blocks.values()) {
      for (const name of referencesOf(block)) {
        const owners = lookUpFunction(declaredIn, namespace, name) ?? [];
        // With several candidates all come along, and checking says that the name is declared twice.
        if (!owners.some((owner) => ids.has(owner))) for (const owner of owners) ids.add(owner);
      }
    }
  }
  return { ids: [...ids], blueprints: [...ids].map((member) => blueprints.get(member)!) };
}
