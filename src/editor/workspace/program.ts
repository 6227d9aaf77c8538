import { library } from '../../blocks/index.ts';
import type { Block, Blueprint } from '../../blueprint/document.ts';
import { isArray, own } from '../../blueprint/json.ts';
import { createResolver, declaredFunctions, lookUpFunction } from '../../engine/resolve.ts';
import type { DeclaredFunction, Resolver } from '../../engine/resolve.ts';
import type { Blueprints } from './workspace.ts';

export interface WorkspaceFunction extends DeclaredFunction {
  readonly blueprintId: string;
}

const declarations = new WeakMap<Blueprint, readonly DeclaredFunction[]>();

export function functionsOf(blueprint: Blueprint): readonly DeclaredFunction[] {
  if (!declarations.has(blueprint)) declarations.set(blueprint, declaredFunctions(blueprint, 0, library));
  return declarations.get(blueprint)!;
}

/** Every function that blueprint `id` can call, by full name. Its own win over others of the same name. */
export function functionsFor(blueprints: Blueprints, id: string): Map<string, WorkspaceFunction> {
  const functions = new Map<string, WorkspaceFunction>();
  for (const blueprintId of new Set([id, ...blueprints.keys()])) {
    for (const found of functionsOf(blueprints.get(blueprintId)!)) {
      if (!functions.has(found.name)) functions.set(found.name, { ...found, blueprintId });
    }
  }
  return functions;
}

const resolvers = new Map<string, { key: string; resolve: Resolver }>();

/** It stays the same object until a signature changes, so what is derived from it can be kept. */
export function resolverFor(blueprints: Blueprints, id: string): Resolver {
  const { namespace } = blueprints.get(id)!;
  const functions = functionsFor(blueprints, id);
  const key = JSON.stringify([namespace, ...functions.values()]);
  if (resolvers.get(id)?.key !== key)
    resolvers.set(id, { key, resolve: createResolver(library, functions, namespace) });
  return resolvers.get(id)!.resolve;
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
  /** The workspace's id of each blueprint, by the index that problems and nodes carry. */
  readonly ids: readonly string[];
  readonly blueprints: readonly Blueprint[];
}

/** A blueprint, first, and those that it calls into. Faults in any other blueprint do not stop it from running. */
export function programOf(blueprints: Blueprints, id: string): Program {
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
