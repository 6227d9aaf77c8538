export interface BackgroundSettings {
  /** How many queue items run at once. */
  readonly concurrency: number;
  /** After this many milliseconds a queue item is stopped. */
  readonly executionTime: number;
  /** The shortest repeat, in milliseconds. */
  readonly lowestQueueTime: number;
  /** Runs in a row, each started by the one before with no delay. */
  readonly chainLength: number;
  /** Such runs from one first run. */
  readonly runsPerOrigin: number;
  /** Documents that one search gives. */
  readonly searchResults: number;
}

export const DEFAULT_SETTINGS: BackgroundSettings = {
  concurrency: 10,
  executionTime: 15 * 60_000,
  lowestQueueTime: 1000,
  chainLength: 10_000,
  runsPerOrigin: 1_000_000,
  searchResults: 100_000,
};
