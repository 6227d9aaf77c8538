import { pin } from '../engine/pins.ts';
import { Failure } from '../engine/services.ts';

/** The last two out-pins of a block that can fail. */
export const OUTCOME = [pin('success', 'condition'), pin('error', 'value')] as const;

type Emptied<T> = { [K in keyof T]: T[K] | null };

/** The outputs of such a block: those of the work, or on a `Failure` as many empty ones. */
export async function attempt<const T extends readonly unknown[]>(
  count: T['length'],
  work: () => Promise<T>,
): Promise<readonly [...Emptied<T>, boolean, string]> {
  try {
    return [...(await work()), true, ''] as [...Emptied<T>, boolean, string];
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const empty = Array.from({ length: count }, () => null);
    return [...(empty as unknown as Emptied<T>), false, error.message];
  }
}

/** Negative times are 0. */
export function toMilliseconds(seconds: number): number {
  return Math.max(0, Math.round(seconds * 1000));
}
