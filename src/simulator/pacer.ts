const BUDGET_MS = 8;

/** Resolves once the messages that are waiting have been handled. */
export type Breathe = () => Promise<void>;

/** Call the result often during long work, and await what it gives: a pause, each time the budget is spent. */
export function createPacer(breathe: Breathe): () => Promise<void> | undefined {
  let deadline = performance.now() + BUDGET_MS;
  return () => {
    if (performance.now() < deadline) return undefined;
    return breathe().then(() => void (deadline = performance.now() + BUDGET_MS));
  };
}
