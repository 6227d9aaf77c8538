import { formatInstant } from '../blueprint/dates.ts';
import { deepEqual, own, type JsonObject } from '../blueprint/json.ts';
import { formatCount } from '../blueprint/limits.ts';
import type { Mutation, Query } from '../blueprint/queries.ts';
import type { Host } from '../engine/host.ts';
import type { Entry } from '../engine/prepare.ts';
import type { Run } from '../engine/run.ts';
import { Failure, type Page, type StoredDocument } from '../engine/services.ts';
import { uuid } from '../engine/uuid.ts';
import { mutate } from './mutations.ts';
import type { DocumentStore, Item } from './stores.ts';

type Happening = 'created' | 'updated' | 'removed';

interface Surroundings {
  readonly host: Host;
  readonly events: Iterable<Entry>;
  readonly searchResults: number;
  /** An item for an event that a run causes. */
  eventItem(run: Run, entry: Entry, inputs: JsonObject, lane: string): Promise<Item>;
}

/** Storage: documents, their versions, and the events that writing them causes. */
export class Documents {
  private readonly listeners = new Map<string, Record<Happening, Entry[]>>();

  constructor(
    private readonly store: DocumentStore,
    private readonly around: Surroundings,
  ) {
    for (const entry of around.events) {
      const { event } = entry.node.shape;
      if (event?.kind !== 'storage') continue;
      const listeners = this.listeners.get(event.storage) ?? { created: [], updated: [], removed: [] };
      this.listeners.set(event.storage, listeners);
      for (const happening of event.on === 'saved' ? (['created', 'updated'] as const) : [event.on])
        listeners[happening].push(entry);
    }
  }

  async create(run: Run, storage: string, mutations: readonly Mutation[]): Promise<StoredDocument> {
    const now = formatInstant(this.around.host.now());
    const created = {
      ...mutate({}, mutations),
      _meta: { guid: uuid(this.around.host), created: now, updated: now, version: 1 },
    };
    // A seed repeats its guids, and the storage may hold those of an earlier run with the same seed.
    return (await this.write(run, named(storage), undefined, created))
      ? created
      : this.create(run, storage, mutations);
  }

  async get(storage: string, guid: string): Promise<StoredDocument> {
    const found = await this.store.get(named(storage), guid);
    if (!found) throw new Failure('Document not found for the given GUID');
    return found;
  }

  /** When another update gets in between, the mutations are applied again to what that left. */
  async update(
    run: Run,
    storage: string,
    guid: string,
    mutations: readonly Mutation[],
  ): Promise<StoredDocument> {
    for (;;) {
      const previous = await this.get(storage, guid);
      const { _meta: meta, ...fields } = previous;
      const updated = formatInstant(this.around.host.now());
      const next = { ...mutate(fields, mutations), _meta: { ...meta, updated, version: meta.version + 1 } };
      if (await this.write(run, storage, previous, next)) return next;
    }
  }

  async remove(run: Run, storage: string, guid: string): Promise<void> {
    while (!(await this.write(run, storage, await this.get(storage, guid), undefined)));
  }

  async search(storage: string, query: Query | null, limit: number | null, offset: number): Promise<Page> {
    const most = this.around.searchResults;
    const count = (amount: number): number => Math.max(0, Math.floor(amount));
    const page = await this.store.search(
      named(storage),
      query,
      Math.min(count(limit ?? Infinity), most + 1),
      count(offset),
    );
    if (page.documents.length <= most) return page;
    throw new Failure(
      `${formatCount(page.total)} documents match, and a search gives up to ${formatCount(most)}. Use Limit and Offset.`,
    );
  }

  private async write(
    run: Run,
    storage: string,
    previous: StoredDocument | undefined,
    next: StoredDocument | undefined,
  ): Promise<boolean> {
    const last = (next ?? previous)!;
    const listeners =
      this.listeners.get(storage)?.[previous ? (next ? 'updated' : 'removed') : 'created'] ?? [];
    const events: Item[] = [];
    for (const entry of listeners) {
      const inputs = { document: last, previous: previous ?? null, fields: changedFields(previous, next) };
      events.push(await this.around.eventItem(run, entry, inputs, storage));
    }
    return this.store.commit({
      storage,
      guid: last._meta.guid,
      replaces: previous?._meta.version ?? 0,
      content: next,
      events,
    });
  }
}

function named(storage: string): string {
  if (storage === '') throw new Failure('Storage needs a name.');
  return storage;
}

function changedFields(before: JsonObject | undefined, after: JsonObject | undefined): string[] {
  const names = new Set([...Object.keys(before ?? {}), ...Object.keys(after ?? {})]);
  return [...names].filter((name) => name !== '_meta' && !deepEqual(own(before, name), own(after, name)));
}
