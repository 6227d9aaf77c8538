import type { Change } from './changes.ts';
import type { Block, Blueprint } from './document.ts';
import { writeBlueprint } from './file.ts';
import { formatCount, MAX_BLOCKS, MAX_FILE_BYTES, MAX_JSON_DEPTH, MAX_WIRES } from './limits.ts';

const FARTHEST = 1e9;

/** At least the size of each blueprint's file. It is measured anew only when that nears the limit. */
const sizeBounds = new WeakMap<Blueprint, number>();

function fileBytes(blueprint: Blueprint): number {
  return new TextEncoder().encode(writeBlueprint(blueprint)).length;
}

export function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((child) => isDeeperThan(child, levels - 1));
}

/** Why an edit must be refused, if its result could be exported but not imported again. */
export function limitPassed(
  before: Blueprint,
  after: Blueprint,
  changes: readonly Change[],
): string | undefined {
  for (const [table, limit] of [
    ['blocks', MAX_BLOCKS],
    ['wires', MAX_WIRES],
  ] as const) {
    if (after[table].size > Math.max(limit, before[table].size))
      return `A blueprint can have up to ${formatCount(limit)} ${table}. Move some to another blueprint.`;
  }
  let bound = sizeBounds.get(before) ?? fileBytes(before);
  for (const { table, id = '', field, key = '', after: value } of changes) {
    if (value === undefined) continue;
    const part = table && (after[table].get(id) as Pick<Block, 'at' | 'settings' | 'values'>);
    if (part?.at?.some((coordinate) => !(Math.abs(coordinate) <= FARTHEST)))
      return 'That is beyond the edge of the canvas.';
    // In the file, a block's values are inside the blueprint, the list of blocks and the block.
    if (
      field !== 'at' &&
      [part?.settings, part?.values].some((each) => isDeeperThan(each, MAX_JSON_DEPTH - 3))
    )
      return `A value in a block can be nested ${MAX_JSON_DEPTH - 4} levels deep.`;
    // A character takes up to three bytes, and the rest is for a field's name and punctuation.
    bound += 3 * JSON.stringify([key, value]).length + 20;
  }
  if (bound > MAX_FILE_BYTES) bound = fileBytes(after);
  sizeBounds.set(after, bound);
  if (bound <= MAX_FILE_BYTES || bound <= fileBytes(before)) return undefined;
  return `A blueprint's file can be up to ${MAX_FILE_BYTES / 1e6} MB. Move large values to another blueprint.`;
}
