import { createStore } from 'zustand';
import { applyChanges, invert, type Change } from '../../blueprint/changes.ts';
import type { Blueprint } from '../../blueprint/document.ts';
import { Replica, type Authority } from '../../blueprint/replica.ts';
import { messageOf } from '../../engine/evaluate.ts';
import type { Database } from './database.ts';
import { newId } from './ids.ts';
import { appendEdits, loadHead, type Head } from './log.ts';
import { UndoStacks, type Gesture } from './undo.ts';

const CHANGES_PER_SNAPSHOT = 200;
const SNAPSHOT_DELAY_MS = 1000;

export type Blueprints = ReadonlyMap<string, Blueprint>;

export interface WorkspaceState {
  /** By id, oldest first, without those in the bin. */
  readonly blueprints: Blueprints;
  readonly status: 'saved' | 'saving' | 'failed';
  /** Why saving failed. */
  readonly failure?: string;
}

export interface EditOptions {
  /** Edits in a row with the same gesture are undone, and listed, as one. */
  readonly gesture?: string;
  readonly label?: string;
}

export interface WorkspaceOptions {
  readonly database: Promise<Database>;
  readonly author: () => string;
  /** Tells other tabs that something was written, so that they `refresh`. */
  readonly announce: () => void;
}

/** Every blueprint of this browser, as one tab holds them. Each edit is saved at once. */
export class Workspace {
  readonly store = createStore<WorkspaceState>(() => ({ blueprints: new Map(), status: 'saved' }));
  readonly database: Promise<Database>;
  private readonly replicas = new Map<string, Replica>();
  private readonly binned = new Set<string>();
  private readonly stacks = new Map<string, UndoStacks>();
  private readonly changesSinceSnapshot = new Map<string, number>();
  private readonly failures = new Map<string, string>();

  constructor(private readonly options: WorkspaceOptions) {
    this.database = options.database;
  }

  get blueprints(): Blueprints {
    return this.store.getState().blueprints;
  }

  /** The blueprints that have edits which are not stored. */
  unsaved(): Blueprint[] {
    return [...this.replicas.values()].filter(({ isSaved }) => !isSaved).map(({ blueprint }) => blueprint);
  }

  /** Takes in what is stored and not yet here, and tries again to save what is here and not yet stored. */
  async refresh(): Promise<void> {
    await this.attempt('', async () => {
      const database = await this.database;
      const stored = new Set([...this.replicas].filter(([, { revision }]) => revision > 0).map(([id]) => id));
      const records = (await database.getAll('blueprints')).sort((a, b) => a.created - b.created);
      for (const { id, binned } of records) {
        stored.delete(id);
        if (binned) this.binned.add(id);
        else this.binned.delete(id);
        if (binned || this.replicas.has(id)) continue;
        const head = await loadHead(database, id);
        if (!this.replicas.has(id)) this.addReplica(id, head);
      }
      // What is left was deleted for good in another tab. Unsaved work stays, so that it can be downloaded.
      for (const id of stored)
        if (this.binned.has(id) && this.replicas.get(id)?.isSaved) this.replicas.delete(id);
    });
    await Promise.all([...this.replicas.keys()].map((id) => this.save(id)));
  }

  create(blueprint: Blueprint, label: string): string {
    const id = newId();
    this.addReplica(id);
    this.commit(new Map([[id, blueprint]]), { label });
    return id;
  }

  /** Makes the given blueprints current, as one gesture that is undone from blueprint `from`. */
  edit(from: string, results: Blueprints, options: EditOptions = {}): void {
    this.commit(results, options, (done) => this.stacksOf(from).add(done));
  }

  canTake(direction: 'undo' | 'redo', id: string): boolean {
    return this.stacksOf(id)[direction].length > 0;
  }

  /** Undoes or redoes this tab's last gesture, and leaves what others have changed since. False when that leaves nothing. */
  take(direction: 'undo' | 'redo', id: string): boolean {
    const stacks = this.stacksOf(id);
    const results = new Map<string, Blueprint>();
    for (const [target, changes] of stacks[direction].pop()?.changes ?? []) {
      const blueprint = this.replicas.get(target)?.blueprint;
      if (blueprint) results.set(target, applyChanges(blueprint, invert(changes), { yielding: true }));
    }
    const [label, opposite] = direction === 'undo' ? ['Undo', stacks.redo] : ['Redo', stacks.undo];
    return this.commit(results, { label }, (done) => opposite.push(done));
  }

  /** Puts a blueprint in the bin, or takes it out. */
  async setBinned(id: string, isBinned: boolean): Promise<void> {
    await this.save(id);
    const transaction = (await this.database).transaction('blueprints', 'readwrite');
    const record = await transaction.store.get(id);
    if (!record) throw new Error('It is not saved yet.');
    await Promise.all([
      transaction.store.put({ ...record, binned: isBinned ? Date.now() : undefined }),
      transaction.done,
    ]);
    await this.changedStorage();
  }

  /** Call after writing to the database directly. */
  async changedStorage(): Promise<void> {
    this.options.announce();
    await this.refresh();
  }

  private commit(
    results: Blueprints,
    { gesture = newId(), label }: EditOptions,
    onDone?: (done: Gesture) => void,
  ): boolean {
    const done = new Map<string, readonly Change[]>();
    const about = { gesture, label, author: this.options.author(), time: Date.now() };
    for (const [id, result] of results) {
      const changes = this.replicas.get(id)!.record(result, { ...about, id: newId() });
      if (changes.length === 0) continue;
      done.set(id, changes);
      void this.save(id).then(() => this.considerSnapshot(id, changes.length));
    }
    if (done.size > 0) onDone?.({ id: gesture, changes: done });
    this.publish();
    return done.size > 0;
  }

  private save(id: string): Promise<void> {
    return this.attempt(id, async () => this.replicas.get(id)?.sync());
  }

  private async attempt(subject: string, work: () => Promise<void>): Promise<void> {
    try {
      await work();
      this.failures.delete(subject);
    } catch (error) {
      const isFull = error instanceof Error && error.name === 'QuotaExceededError';
      this.failures.set(
        subject,
        isFull
          ? "The browser's storage is full."
          : `The browser's storage is unavailable. ${messageOf(error)}`,
      );
    }
    this.publish();
  }

  private considerSnapshot(id: string, changes: number): void {
    const before = this.changesSinceSnapshot.get(id) ?? 0;
    this.changesSinceSnapshot.set(id, before + changes);
    if (before >= CHANGES_PER_SNAPSHOT || before + changes < CHANGES_PER_SNAPSHOT) return;
    setTimeout(() => {
      this.changesSinceSnapshot.set(id, 0);
      const replica = this.replicas.get(id);
      if (!replica) return;
      const snapshot = { revision: replica.revision, blueprint: replica.confirmed };
      // Without a snapshot, opening is slower and nothing else.
      this.database.then((database) => database.put('snapshots', snapshot, id)).catch(() => undefined);
    }, SNAPSHOT_DELAY_MS);
  }

  private addReplica(id: string, head?: Head): void {
    const authority: Authority = async (base, edits) => {
      const missed = await appendEdits(await this.database, id, base, edits);
      if (edits.length > 0 && missed.length === 0) this.options.announce();
      return missed;
    };
    this.replicas.set(id, new Replica(authority, head?.blueprint, head?.revision));
    if (head) this.considerSnapshot(id, head.replayed);
  }

  private stacksOf(id: string): UndoStacks {
    if (!this.stacks.has(id)) this.stacks.set(id, new UndoStacks());
    return this.stacks.get(id)!;
  }

  private publish(): void {
    const shown = [...this.replicas].filter(([id]) => !this.binned.has(id));
    const known = this.blueprints;
    const isSame =
      shown.length === known.size && shown.every(([id, { blueprint }]) => known.get(id) === blueprint);
    const [failure] = this.failures.values();
    this.store.setState({
      blueprints: isSame ? known : new Map(shown.map(([id, { blueprint }]) => [id, blueprint])),
      status: failure ? 'failed' : this.unsaved().length === 0 ? 'saved' : 'saving',
      failure,
    });
  }
}
