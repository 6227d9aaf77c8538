import { BLANK, replay, type Edit } from '../../blueprint/replica.ts';
import type { Database, Snapshot } from './database.ts';

/** The edits of one blueprint that come after a revision. */
export function editsAfter(id: string, revision: number): IDBKeyRange {
  return IDBKeyRange.bound([id, revision], [id, Infinity]);
}

export interface Head extends Snapshot {
  /** How many changes had to be applied on top of the stored snapshot. */
  readonly replayed: number;
}

export async function loadHead(database: Database, id: string): Promise<Head> {
  const { revision, blueprint } = (await database.get('snapshots', id)) ?? { revision: 0, blueprint: BLANK };
  const edits = await database.getAll('edits', editsAfter(id, revision));
  const replayed = edits.reduce((sum, { changes }) => sum + changes.length, 0);
  return { revision: revision + edits.length, blueprint: replay(blueprint, edits), replayed };
}

/** The browser's `Authority`. Transactions run one at a time, also across tabs, so a stale tab cannot overwrite. */
export async function appendEdits(
  database: Database,
  id: string,
  base: number,
  edits: readonly Edit[],
): Promise<Edit[]> {
  if (edits.length === 0) return database.getAll('edits', editsAfter(id, base));
  const transaction = database.transaction(['blueprints', 'edits'], 'readwrite', { durability: 'strict' });
  const records = transaction.objectStore('blueprints');
  const log = transaction.objectStore('edits');
  const write = async (): Promise<Edit[]> => {
    const [record, missed] = await Promise.all([records.get(id), log.getAll(editsAfter(id, base))]);
    if (missed.length > 0) return missed;
    if (!record && base > 0) throw new Error("This blueprint is no longer in the browser's storage.");
    const created = record ? undefined : records.add({ id, created: edits[0]!.time });
    await Promise.all([created, ...edits.map((edit) => log.add(edit, [id, edit.base]))]);
    return [];
  };
  const [missed] = await Promise.all([write(), transaction.done]);
  return missed;
}
