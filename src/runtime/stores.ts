// The small, atomic operations that the background rules are written over. Each may take time.
import type { Json, JsonObject } from '../blueprint/json.ts';
import type { Query } from '../blueprint/queries.ts';
import type { Page, StoredDocument } from '../engine/services.ts';

/** The runs that led to an item, each started by the one before with no delay. */
export interface Chain {
  /** The id of the first. */
  readonly origin: string;
  readonly length: number;
  /** The names of the last few. */
  readonly trail: readonly string[];
}

/** A run that has yet to start. */
export interface Item {
  readonly guid: string;
  readonly kind: 'queued' | 'firing' | 'event';
  /** A function's name, or an event's key in the plan. */
  readonly target: string;
  readonly inputs: JsonObject;
  readonly due: number;
  readonly added: number;
  /** The id of the run that added it. */
  readonly startedBy?: string;
  /** Items of one lane run one at a time, first in, first out, and outside the concurrency limit. */
  readonly lane?: string;
  readonly chain?: Chain;
}

export interface QueueStore {
  add(item: Item): Promise<void>;
  /** Takes the item that is due first, then arrived first, unless that would make more than `limit` run at once. */
  claim(now: number, limit: number): Promise<Item | undefined>;
  /** Frees the place of a claimed item. */
  finish(item: Item): Promise<void>;
  /** When the first waiting item outside the lanes is due, or Infinity. */
  nextDue(): Promise<number>;
  /** How many items were ever added with this origin in their chain. */
  countFrom(origin: string): Promise<number>;
}

export interface DocumentWrite {
  readonly storage: string;
  readonly guid: string;
  /** The version that it replaces, or 0 for a new document. */
  readonly replaces: number;
  /** None removes it. */
  readonly content: StoredDocument | undefined;
  readonly events: readonly Item[];
}

export interface DocumentStore {
  get(storage: string, guid: string): Promise<StoredDocument | undefined>;
  /** Writes the document and queues its events, both or neither. False when the stored version is another. */
  commit(write: DocumentWrite): Promise<boolean>;
  /** Oldest first. */
  search(storage: string, query: Query | null, limit: number, offset: number): Promise<Page>;
}

export interface CacheStore {
  /** Undefined when there is none, or it has expired. */
  get(key: string, now: number): Promise<Json | undefined>;
  set(key: string, value: Json, expires: number): Promise<void>;
  remove(key: string): Promise<void>;
}

/** One request for a lock. */
export interface Claim {
  readonly id: number;
  readonly name: string;
  readonly run: string;
  readonly holder: string;
}

/** Each lock is a line of claims, and the first in line holds it. */
export interface LockStore {
  /** Joins the line, and gives the claim that is first in it. */
  join(claim: Claim): Promise<Claim>;
  /** Leaves the line, and gives the claim that has become first through that, if one has. */
  leave(claim: Claim): Promise<Claim | undefined>;
  holderOf(name: string): Promise<Claim | undefined>;
}

export interface Stores {
  readonly queue: QueueStore;
  readonly documents: DocumentStore;
  readonly cache: CacheStore;
  readonly locks: LockStore;
}
