import type { JsonObject } from '../../blueprint/json.ts';

export interface Example {
  /** In `public/examples`, without the suffix. */
  readonly file: string;
  readonly title: string;
  readonly shows: string;
  /** What the play dialog of its block `main` starts with. */
  readonly inputs?: JsonObject;
}

/** The first is what a first visit opens. */
export const EXAMPLES: readonly Example[] = [
  { file: 'free-shipping', title: 'Free shipping', shows: 'A branch and a return', inputs: { total: 72 } },
  { file: 'order-total', title: 'Order total', shows: 'A loop and a variable' },
  { file: 'factorial', title: 'Factorial', shows: 'A function that calls itself', inputs: { n: 5 } },
  { file: 'parallel-jobs', title: 'Parallel jobs', shows: 'Concurrency on the virtual clock' },
  { file: 'ticket-router', title: 'Ticket router', shows: 'Parsing, failures and a switch' },
  {
    file: 'order-desk',
    title: 'Order desk',
    shows: 'Storage, its event and a lock',
    inputs: { item: 'Lamp' },
  },
  { file: 'hourly-digest', title: 'Hourly digest', shows: 'A schedule and the queue' },
];
