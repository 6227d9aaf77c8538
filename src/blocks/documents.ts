import { defineBlock } from '../engine/definition.ts';
import { pin } from '../engine/pins.ts';
import { action } from '../engine/shape.ts';
import { attempt, OUTCOME } from './failing.ts';

const storagePin = pin('storage', 'value');
const guidPin = pin('guid', 'value', { label: 'GUID' });
const mutationsPin = pin('mutations', 'mutations');
const documentPin = pin('document', 'object');

export const documentBlocks = [
  defineBlock({
    type: 'function_create_document',
    title: 'Create document',
    group: 'storage',
    help: 'Stores a new document, made from the mutations.',
    keywords: 'insert save add database',
    shape: action({
      inputs: [storagePin, mutationsPin],
      outputs: [documentPin, guidPin, ...OUTCOME],
      run(storage, mutations) {
        return attempt(2, async () => {
          const created = await this.host.services.documents.create(this.run, storage, mutations);
          return [created, created._meta.guid];
        });
      },
    }),
  }),
  defineBlock({
    type: 'function_get_document',
    title: 'Get document',
    group: 'storage',
    help: 'Reads the document that has a GUID.',
    keywords: 'load fetch database',
    shape: action({
      inputs: [storagePin, guidPin],
      outputs: [documentPin, ...OUTCOME],
      run(storage, guid) {
        return attempt(1, async () => [await this.host.services.documents.get(storage, guid)]);
      },
    }),
  }),
  defineBlock({
    type: 'function_update_document',
    title: 'Update document',
    group: 'storage',
    help: 'Applies mutations to a document: all of them, or none.',
    keywords: 'change save database',
    shape: action({
      inputs: [storagePin, guidPin, mutationsPin],
      outputs: [documentPin, ...OUTCOME],
      run(storage, guid, mutations) {
        return attempt(1, async () => [
          await this.host.services.documents.update(this.run, storage, guid, mutations),
        ]);
      },
    }),
  }),
  defineBlock({
    type: 'function_remove_document',
    title: 'Remove document',
    group: 'storage',
    help: 'Deletes the document that has a GUID.',
    keywords: 'delete database',
    shape: action({
      inputs: [storagePin, guidPin],
      outputs: OUTCOME,
      run(storage, guid) {
        return attempt(0, () =>
          this.host.services.documents.remove(this.run, storage, guid).then(() => [] as const),
        );
      },
    }),
  }),
  defineBlock({
    type: 'function_search_documents',
    title: 'Search documents',
    group: 'storage',
    help: 'Finds the documents that match a query, oldest first. Total counts all matches.',
    keywords: 'find list query database',
    shape: action({
      inputs: [
        storagePin,
        pin('query', 'query', { optional: true }),
        pin('limit', 'number', { optional: true }),
        pin('offset', 'number', { default: 0 }),
      ],
      outputs: [pin('documents', 'array'), pin('total', 'number'), ...OUTCOME],
      run(storage, query, limit, offset) {
        return attempt(2, async () => {
          const { documents, total } = await this.host.services.documents.search(
            storage,
            query,
            limit,
            offset,
          );
          return [documents, total];
        });
      },
    }),
  }),
];
