import { applyChanges, diff, type Change } from './changes.ts';
import { emptyBlueprint, type Blueprint } from './document.ts';

/** One record of a blueprint's log. Its changes are exact: each `before` is what the revision before it held. */
export interface Edit {
  readonly id: string;
  /** The revision that it applies to. It makes the next. */
  readonly base: number;
  /** Neighbours with the same gesture are one action of the user's, such as typing a word. */
  readonly gesture: string;
  readonly author: string;
  readonly time: number;
  /** Says how it came about when the changes alone do not, such as "Undo". */
  readonly label?: string;
  readonly changes: readonly Change[];
}

/** Revision 0 of every blueprint. Its first edit brings everything. */
export const BLANK = emptyBlueprint('');

export function replay(blueprint: Blueprint, edits: readonly Edit[]): Blueprint {
  return applyChanges(
    blueprint,
    edits.flatMap(({ changes }) => changes),
  );
}

/**
 * The one place that orders a blueprint's edits. If its log is still at `base`, it appends `edits` and answers with none.
 * Otherwise it writes nothing, and answers with the edits after `base`.
 */
export type Authority = (base: number, edits: readonly Edit[]) => Promise<readonly Edit[]>;

interface Pending {
  readonly edit: Omit<Edit, 'base'>;
  readonly result: Blueprint;
}

/** One copy of a blueprint: what the authority has confirmed, with this copy's unsaved edits on top. */
export class Replica {
  private pending: Pending[] = [];
  private lastSync: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly authority: Authority,
    public confirmed: Blueprint = BLANK,
    public revision = 0,
  ) {}

  get blueprint(): Blueprint {
    return this.pending.at(-1)?.result ?? this.confirmed;
  }

  get isSaved(): boolean {
    return this.pending.length === 0;
  }

  /** Takes `result` as the blueprint from now on, and returns what that changed. */
  record(result: Blueprint, about: Omit<Edit, 'base' | 'changes'>): readonly Change[] {
    const changes = diff(this.blueprint, result);
    if (changes.length > 0) this.pending.push({ edit: { ...about, changes }, result });
    return changes;
  }

  /** Saves its own edits and takes in those of others. After a failure they are still pending. */
  sync(): Promise<void> {
    const exchange = (): Promise<void> => this.exchange();
    const synced = this.lastSync.then(exchange, exchange);
    this.lastSync = synced;
    return synced;
  }

  private async exchange(): Promise<void> {
    const sent = this.pending.map(({ edit }, i) => ({ ...edit, base: this.revision + i }));
    const missed = await this.authority(this.revision, sent);
    if (missed.length === 0) {
      this.confirmed = this.pending.splice(0, sent.length).at(-1)?.result ?? this.confirmed;
      this.revision += sent.length;
      return;
    }
    this.rebase(missed);
    if (!this.isSaved) await this.exchange();
  }

  private rebase(missed: readonly Edit[]): void {
    // An edit can be in the log already, if the answer to an earlier try was lost.
    const logged = new Set(missed.map(({ id }) => id));
    const unsaved = this.pending.filter(({ edit }) => !logged.has(edit.id));
    this.confirmed = replay(this.confirmed, missed);
    this.revision += missed.length;
    this.pending = [];
    for (const { edit } of unsaved) this.record(applyChanges(this.blueprint, edit.changes), edit);
  }
}
