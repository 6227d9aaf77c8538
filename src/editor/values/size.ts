import { counted } from '../../blueprint/words.ts';
import type { Preview } from '../../simulator/messages.ts';

export function describeSize({ kind, size }: Preview): string {
  if (kind === 'text') return `Text of ${counted(size, 'character')}`;
  if (kind === 'array') return `An array of ${counted(size, 'item')}`;
  if (kind === 'object') return `An object with ${counted(size, 'field')}`;
  if (kind === 'omitted') return 'The trace had no room for this value. The run had all of it';
  return kind === 'empty' ? 'Nothing is there' : `A ${kind}`;
}
