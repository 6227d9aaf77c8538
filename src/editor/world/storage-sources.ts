import type { Storages } from '../../blueprint/companions.ts';
import type { Blueprint } from '../../blueprint/document.ts';
import { own, type JsonObject } from '../../blueprint/json.ts';
import {
  documentsIn,
  editStorages,
  listDocuments,
  sizesOf,
  type StorageEdit,
} from '../../simulator/browse-storages.ts';
import type { DocumentRow, Rows, Stretch } from '../../simulator/world-messages.ts';
import type { Recording } from '../simulation/recording.ts';
import { publish } from '../simulation/state.ts';
import { sampleData } from '../workspace/attachments.ts';

/** Storages that can be browsed and edited, wherever they are kept. */
export interface StorageSource {
  /** How messages call it. */
  readonly name: string;
  sizes(): Promise<ReadonlyMap<string, number> | undefined>;
  list(storage: string, text: string, stretch: Stretch): Promise<Rows<DocumentRow> | undefined>;
  documentAt(storage: string, position: number): Promise<JsonObject | undefined>;
  edit(edit: StorageEdit): Promise<void>;
}

export function sampleSource(blueprintId: string, storages: Storages): StorageSource {
  return {
    name: 'the sample data',
    sizes: async () => sizesOf(storages),
    list: async (storage, text, stretch) => listDocuments(documentsIn(storages, storage), text, stretch),
    documentAt: async (storage, position) => documentsIn(storages, storage)[position],
    edit: (edit) => sampleData.update(blueprintId, (stored) => editStorages(stored, edit)),
  };
}

export function simulatedSource(recording: Recording): StorageSource {
  return {
    name: 'this simulation',
    sizes: () => recording.askWorld((world) => world.storageSizes()),
    list: (storage, text, stretch) => recording.askWorld((world) => world.documents(storage, text, stretch)),
    documentAt: (storage, position) => recording.askWorld((world) => world.documentAt(storage, position)),
    async edit(edit) {
      await recording.askWorld((world) => world.editStorages(edit));
      recording.hasDiverged = true;
      publish();
    },
  };
}

/** The names that are typed into a blueprint's blocks, so that a storage is listed before it has a document. */
export function storagesNamedIn({ blocks }: Blueprint): string[] {
  return [...blocks.values()].flatMap(({ settings, values }) => {
    const name = own(settings, 'storage') ?? own(values, 'storage');
    return typeof name === 'string' && name !== '' ? [name] : [];
  });
}
