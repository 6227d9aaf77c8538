import { useEffect, useState } from 'react';
import { messageOf } from '../../engine/evaluate.ts';
import type { ComparedRow, ComparisonSummary } from '../../simulator/experiments/comparison.ts';
import type { Recipe } from '../../simulator/experiments/replay.ts';
import { Connection } from '../simulation/connection.ts';

export interface OpenComparison extends ComparisonSummary {
  rows(wanted: readonly number[]): Promise<ComparedRow[] | undefined>;
}

/** Compares in a worker of its own, which ends with the component and frees both traces. Text is why it failed. */
export function useComparison(before: Recipe, after: Recipe): OpenComparison | string | undefined {
  const [found, setFound] = useState<{ before: Recipe; after: Recipe; answer: OpenComparison | string }>();
  useEffect(() => {
    const settle = (answer: OpenComparison | string): void => setFound({ before, after, answer });
    const connection = new Connection(settle);
    const rows: OpenComparison['rows'] = (wanted) =>
      connection.ask(({ comparison }) => comparison.rows(wanted));
    connection
      .ask(({ comparison }) => comparison.open(before, after))
      .then(
        (summary) => summary && settle({ ...summary, rows }),
        (error: unknown) => settle(messageOf(error)),
      );
    return () => connection.terminate();
  }, [before, after]);
  return found?.before === before && found.after === after ? found.answer : undefined;
}
