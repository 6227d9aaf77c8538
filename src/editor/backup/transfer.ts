import { diff, isSame } from '../../blueprint/changes.ts';
import type { Blueprint } from '../../blueprint/document.ts';
import { BLANK, replay, type Edit } from '../../blueprint/replica.ts';
import { freeName } from '../editing/add-block.ts';
import { changeNamespace } from '../editing/references.ts';
import { keysOfBlueprint, transact, type Transaction } from '../workspace/database.ts';
import { newId } from '../workspace/ids.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { textOf } from '../ui/text-of.ts';
import {
  checkBackupSize,
  readBackup,
  writeBackup,
  type Archive,
  type CheckedArchive,
} from './backup-file.ts';

/** The log with one more edit, which takes it from `head` to `result`. */
function extended(
  edits: readonly Edit[],
  head: Blueprint,
  result: Blueprint,
  author: string,
  label: string,
): readonly Edit[] {
  const changes = diff(head, result);
  if (changes.length === 0) return edits;
  return [
    ...edits,
    { id: newId(), base: edits.length, gesture: newId(), author, time: Date.now(), label, changes },
  ];
}

function readArchives(workspace: Workspace): Promise<Archive[]> {
  return workspace.database.then((database) =>
    transact(database, 'readonly', async (transaction) => {
      const records = await transaction.objectStore('blueprints').getAll();
      const archives = records
        .sort((a, b) => a.created - b.created)
        .map(async ({ id, created, binned }) => {
          const all = keysOfBlueprint(id);
          const [edits, points, keys, values] = await Promise.all([
            transaction.objectStore('edits').getAll(all),
            transaction.objectStore('points').getAll(all),
            transaction.objectStore('attachments').getAllKeys(all),
            transaction.objectStore('attachments').getAll(all),
          ]);
          return {
            id,
            created,
            binned,
            edits,
            points,
            attachments: keys.map(([, name], i) => ({ name, value: values[i]! })),
          };
        });
      return Promise.all(archives);
    }),
  );
}

/** The workspace's file, with the edits that a full storage has not taken. It throws sooner than give one that import would refuse. */
export async function exportWorkspace(workspace: Workspace, author: string): Promise<Blob> {
  await workspace.refresh();
  const archives = new Map((await readArchives(workspace)).map((archive) => [archive.id, archive]));
  for (const [id, blueprint] of workspace.unsaved()) {
    const stored = archives.get(id) ?? { id, created: Date.now(), edits: [], points: [], attachments: [] };
    const edits = extended(stored.edits, replay(BLANK, stored.edits), blueprint, author, 'Unsaved edits');
    archives.set(id, { ...stored, edits, binned: undefined });
  }
  const file = writeBackup([...archives.values()]);
  checkBackupSize(file.size);
  readBackup(await textOf(file));
  return file;
}

export interface Imported {
  readonly id: string;
  readonly name: string;
  readonly outcome: 'added' | 'extended' | 'copied' | 'present';
  readonly isBinned: boolean;
}

/** Adds what the workspace lacks, in one transaction. Nothing that it has is changed. */
export async function importArchives(
  workspace: Workspace,
  archives: readonly CheckedArchive[],
  author: string,
): Promise<Imported[]> {
  await workspace.refresh();
  const heads = [...workspace.blueprints.values(), ...archives.map(({ head }) => head)];
  const namespaces = new Set(heads.map(({ namespace }) => namespace));
  // As with a duplicate, callers of the original must keep calling the original.
  const asCopy = (archive: CheckedArchive): CheckedArchive => {
    const { id, head, edits } = archive;
    const namespace = freeName(`${head.namespace ?? 'imported'}_copy`, (name) => namespaces.has(name));
    namespaces.add(namespace);
    const moved = changeNamespace(new Map([[id, head]]), id, namespace).get(id)!;
    const copy = { ...moved, name: `${head.name} (imported copy)` };
    return { ...archive, head: copy, edits: extended(edits, head, copy, author, 'Imported as a copy') };
  };
  const imported = await transact(await workspace.database, 'readwrite', async (transaction) => {
    const results: Imported[] = [];
    for (const archive of archives) results.push(await merge(transaction, archive, asCopy));
    return results;
  });
  await workspace.changedStorage();
  return imported;
}

/** Where a log belongs: its own id, or else the first copy that agrees with it or is free. */
async function placeFor(
  transaction: Transaction,
  { id: original, edits }: Archive,
): Promise<{ id: string; length: number }> {
  for (let copy = 0; ; copy++) {
    const id = copy === 0 ? original : `${original}-${copy}`;
    const stored = await transaction.objectStore('edits').getAll(keysOfBlueprint(id));
    if (stored.slice(0, edits.length).every((edit, i) => isSameEdit(edit, edits[i]!)))
      return { id, length: stored.length };
  }
}

function isSameEdit(a: Edit, b: Edit): boolean {
  const outcomeOf = ({ changes }: Edit): unknown =>
    changes.map(({ table, id, field, key, after }) => ({ table, id, field, key, after }));
  return a.id === b.id && isSame(outcomeOf(a), outcomeOf(b));
}

async function merge(
  transaction: Transaction,
  given: CheckedArchive,
  asCopy: (archive: CheckedArchive) => CheckedArchive,
): Promise<Imported> {
  const { id, length } = await placeFor(transaction, given);
  const isNewCopy = length === 0 && id !== given.id;
  const { created, binned, edits, head, points, attachments } = isNewCopy ? asCopy(given) : given;
  const records = transaction.objectStore('blueprints');
  const record = (await records.get(id)) ?? { id, log: newId(), created, binned };
  await records.put(record);
  await transaction.objectStore('deleted').delete(id);
  const fresh = edits.slice(length);
  await Promise.all(fresh.map(async (edit) => transaction.objectStore('edits').add(edit, [id, edit.base])));
  if (fresh.length > 0)
    await transaction.objectStore('snapshots').put({ revision: edits.length, blueprint: head }, id);
  for (const point of points) {
    const store = transaction.objectStore('points');
    if (!(await store.getKey([id, point.revision]))) await store.add(point, [id, point.revision]);
  }
  for (const { name, value } of attachments) {
    const store = transaction.objectStore('attachments');
    if (!(await store.getKey([id, name]))) await store.add(value, [id, name]);
  }
  const outcome = isNewCopy ? 'copied' : length === 0 ? 'added' : fresh.length > 0 ? 'extended' : 'present';
  return { id, name: head.name, outcome, isBinned: record.binned !== undefined };
}
