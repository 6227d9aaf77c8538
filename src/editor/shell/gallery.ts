import { toast } from 'sonner';
import { FILE_SUFFIX, readBlueprint, writeBlueprint } from '../../blueprint/file.ts';
import { messageOf } from '../../engine/evaluate.ts';
import { openBlueprint, workspace } from '../workspace/current.ts';
import { addBlueprint } from './files.tsx';

export interface Example {
  /** In `public/examples`, without the suffix. */
  readonly file: string;
  readonly title: string;
  readonly shows: string;
}

/** The first is what a first visit opens. */
export const EXAMPLES: readonly Example[] = [
  { file: 'free-shipping', title: 'Free shipping', shows: 'A branch and a return' },
  { file: 'order-total', title: 'Order total', shows: 'A loop and a variable' },
  { file: 'factorial', title: 'Factorial', shows: 'A function that calls itself' },
  { file: 'parallel-jobs', title: 'Parallel jobs', shows: 'Concurrency on the virtual clock' },
  { file: 'ticket-router', title: 'Ticket router', shows: 'Parsing, failures and a switch' },
];

/** Opens a copy of an example, or the copy that is already there if it is untouched. */
export async function openExample({ file, title }: Example): Promise<void> {
  try {
    const response = await fetch(`./examples/${file}${FILE_SUFFIX}`);
    if (!response.ok) throw new Error(`The server answered ${response.status}.`);
    const example = readBlueprint(await response.text());
    const [untouched] =
      [...workspace.blueprints].find(
        ([, copy]) => copy.name === example.name && writeBlueprint(copy) === writeBlueprint(example),
      ) ?? [];
    openBlueprint(untouched ?? addBlueprint(example, 'Created from an example'));
  } catch (error) {
    toast.error(`The example "${title}" could not be loaded.`, { description: messageOf(error) });
  }
}
