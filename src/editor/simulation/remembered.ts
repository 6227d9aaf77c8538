import { isObject, type JsonObject } from '../../blueprint/json.ts';
import { workspace } from '../workspace/current.ts';

/** What the simulation-values dialog held. Without `seed`, each run gets its own. */
export type SimulationValues = {
  readonly inputs: JsonObject;
  readonly seed?: number;
  /** For a repeating event, how many seconds to simulate. */
  readonly advance?: number;
  /** Whether the other repeating events fire too. */
  readonly activate?: boolean;
};

/** What the browser's storage has not taken, or not yet. */
const unsaved = new Map<string, SimulationValues>();

const keyOf = (blueprintId: string, trigger: string): [string, string] => [blueprintId, `values:${trigger}`];

export async function recallValues(blueprintId: string, trigger: string): Promise<SimulationValues> {
  const key = keyOf(blueprintId, trigger);
  const found =
    unsaved.get(key.join()) ??
    (await workspace.database.then((database) => database.get('attachments', key)).catch(() => undefined));
  if (!isObject(found) || !isObject(found.inputs)) return { inputs: {} };
  const { inputs, seed, advance, activate } = found;
  return {
    inputs,
    seed: typeof seed === 'number' ? seed : undefined,
    advance: typeof advance === 'number' ? advance : undefined,
    activate: typeof activate === 'boolean' ? activate : undefined,
  };
}

export async function rememberValues(
  blueprintId: string,
  trigger: string,
  values: SimulationValues,
): Promise<void> {
  const key = keyOf(blueprintId, trigger);
  unsaved.set(key.join(), values);
  try {
    await (await workspace.database).put('attachments', values, key);
    if (unsaved.get(key.join()) === values) unsaved.delete(key.join());
  } catch {
    // They last until the tab closes. The workspace already says when storage is unavailable.
  }
}
