import TinyQueue from 'tinyqueue';
import type { Json } from '../blueprint/json.ts';
import type { Query } from '../blueprint/queries.ts';
import type { Page, StoredDocument } from '../engine/services.ts';
import { matcherOf } from '../runtime/match.ts';
import type {
  CacheStore,
  Claim,
  DocumentStore,
  DocumentWrite,
  LockStore,
  Stores,
} from '../runtime/stores.ts';
import { MemoryQueue } from './memory-queue.ts';

export class MemoryDocuments implements DocumentStore {
  /** By storage, then by guid, oldest first. */
  readonly storages = new Map<string, Map<string, StoredDocument>>();

  constructor(private readonly queue: MemoryQueue) {}

  async get(storage: string, guid: string): Promise<StoredDocument | undefined> {
    return this.storages.get(storage)?.get(guid);
  }

  async commit({ storage, guid, replaces, content, events }: DocumentWrite): Promise<boolean> {
    const stored = this.storages.get(storage) ?? new Map<string, StoredDocument>();
    if ((stored.get(guid)?._meta.version ?? 0) !== replaces) return false;
    this.storages.set(storage, stored);
    if (content) stored.set(guid, content);
    else stored.delete(guid);
    for (const event of events) this.queue.put(event);
    return true;
  }

  async search(storage: string, query: Query | null, limit: number, offset: number): Promise<Page> {
    const stored = this.storages.get(storage);
    const matches = query && matcherOf(query);
    const documents: StoredDocument[] = [];
    let total = 0;
    for (const candidate of stored?.values() ?? []) {
      if (!matches && documents.length === limit) return { documents, total: stored!.size };
      if (matches && !matches(candidate)) continue;
      if (total++ >= offset && documents.length < limit) documents.push(candidate);
    }
    return { documents, total };
  }
}

class MemoryCache implements CacheStore {
  /** Expired ones stay until they are next asked for. */
  readonly entries = new Map<string, { readonly value: Json; readonly expires: number }>();

  async get(key: string, now: number): Promise<Json | undefined> {
    if ((this.entries.get(key)?.expires ?? Infinity) <= now) this.entries.delete(key);
    return this.entries.get(key)?.value;
  }

  async set(key: string, value: Json, expires: number): Promise<void> {
    this.entries.set(key, { value, expires });
  }

  async remove(key: string): Promise<void> {
    this.entries.delete(key);
  }
}

class MemoryLocks implements LockStore {
  /** Claims that have left stay in their line until they reach its front. */
  private readonly lines = new Map<string, TinyQueue<Claim>>();
  private readonly present = new Set<number>();

  /** For each lock that is held, its holder's claim and then those that wait. */
  held(): Claim[][] {
    return [...this.lines.values()].map(({ data }) =>
      data.filter(({ id }) => this.present.has(id)).sort(byArrival),
    );
  }

  async join(claim: Claim): Promise<Claim> {
    const line = this.lines.get(claim.name) ?? new TinyQueue<Claim>([], byArrival);
    this.lines.set(claim.name, line);
    this.present.add(claim.id);
    line.push(claim);
    return line.peek()!;
  }

  async leave({ id, name }: Claim): Promise<Claim | undefined> {
    const line = this.lines.get(name);
    this.present.delete(id);
    if (line?.peek()?.id !== id) return undefined;
    while (line.length > 0 && !this.present.has(line.peek()!.id)) line.pop();
    if (line.length === 0) this.lines.delete(name);
    return line.peek();
  }

  async holderOf(name: string): Promise<Claim | undefined> {
    return this.lines.get(name)?.peek();
  }
}

const byArrival = (a: Claim, b: Claim): number => a.id - b.id;

export class MemoryStores implements Stores {
  readonly queue = new MemoryQueue();
  readonly documents = new MemoryDocuments(this.queue);
  readonly cache = new MemoryCache();
  readonly locks = new MemoryLocks();
}
