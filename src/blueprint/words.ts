import { formatCount } from './limits.ts';

/** "1 block", "1,200 blocks". */
export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}
