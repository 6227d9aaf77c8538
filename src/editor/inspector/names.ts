import { lookUpFunction, qualifiedName } from '../../engine/resolve.ts';
import { functionsOf, referencesOf } from '../../simulator/program.ts';
import { shortName } from '../editing/references.ts';
import { useCurrent } from '../workspace/current.ts';
import { functionsFor } from '../workspace/program.ts';

function spellingFault(name: string): string | undefined {
  return /^[\p{L}\p{N}_-]+$/u.test(name) ? undefined : 'Use letters, digits, _ and -, without spaces.';
}

/** A name for a function of the open blueprint must not take over calls that mean another function. */
export function functionNameFault(name: string): string | undefined {
  const { blueprint } = useCurrent.getState();
  const full = qualifiedName(blueprint.namespace, name);
  const isTaken = functionsOf(blueprint).some((declared) => declared.name === full);
  return (
    spellingFault(name) ??
    (isTaken ? `This blueprint already has a function "${name}".` : captureFault([full]))
  );
}

export function namespaceFault(namespace: string): string | undefined {
  const { blueprint } = useCurrent.getState();
  const names = functionsOf(blueprint).map(({ name }) =>
    qualifiedName(namespace, shortName(name, blueprint.namespace)),
  );
  return (namespace ? spellingFault(namespace) : undefined) ?? captureFault(names);
}

/** Whether any call in the workspace, which now reaches a function of another blueprint, would find one of these instead. */
function captureFault(newNames: readonly string[]): string | undefined {
  const { blueprints, id } = useCurrent.getState();
  for (const [owner, { blocks, namespace, name: ownerName }] of blueprints) {
    const functions = functionsFor(blueprints, owner);
    for (const reference of [...blocks.values()].flatMap(referencesOf)) {
      const meant = lookUpFunction(functions, namespace, reference);
      if (
        !meant ||
        meant.blueprintId === id ||
        (meant.blueprintId === owner && meant.name === qualifiedName(namespace, reference))
      )
        continue;
      if (newNames.includes(meant.name) || newNames.includes(qualifiedName(namespace, reference))) {
        return `"${ownerName}" calls another function by the name "${reference}".`;
      }
    }
  }
  return undefined;
}
