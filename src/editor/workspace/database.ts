import { openDB, type DBSchema, type IDBPDatabase } from 'idb';
import type { Blueprint } from '../../blueprint/document.ts';
import type { Json } from '../../blueprint/json.ts';
import type { Edit } from '../../blueprint/replica.ts';

export interface BlueprintRecord {
  readonly id: string;
  readonly created: number;
  /** When it was put in the bin. */
  readonly binned?: number;
}

/** A shortcut for opening. The log alone is the truth. */
export interface Snapshot {
  readonly revision: number;
  readonly blueprint: Blueprint;
}

interface Schema extends DBSchema {
  blueprints: { key: string; value: BlueprintRecord };
  edits: { key: [blueprint: string, base: number]; value: Edit };
  snapshots: { key: string; value: Snapshot };
  /** What lives beside a blueprint and outside its log, such as simulation values. */
  attachments: { key: [blueprint: string, name: string]; value: Json };
}
export type Database = IDBPDatabase<Schema>;

/** Migration N takes the database from version N to N + 1. Released ones never change. */
const MIGRATIONS: readonly ((database: Database) => void)[] = [
  (database) => {
    database.createObjectStore('blueprints', { keyPath: 'id' });
    database.createObjectStore('edits');
    database.createObjectStore('snapshots');
    database.createObjectStore('attachments');
  },
];

export async function openDatabase(name = 'cyanotype'): Promise<Database> {
  const database: Database = await openDB<Schema>(name, MIGRATIONS.length, {
    upgrade: (upgrading, from) => MIGRATIONS.slice(from).forEach((migrate) => migrate(upgrading)),
    // A tab with a newer release is waiting to migrate.
    blocking: () => database.close(),
  });
  return database;
}
