import { library } from '../../blocks/index.ts';
import { createResolver, type DeclaredFunction, type Resolver } from '../../engine/resolve.ts';
import { functionsOf } from '../../simulator/program.ts';
import type { Blueprints } from './workspace.ts';

export interface WorkspaceFunction extends DeclaredFunction {
  readonly blueprintId: string;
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
