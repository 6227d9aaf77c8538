import { create } from 'zustand';
import { openBlueprint } from '../workspace/current.ts';
import { select } from './selection.ts';

/** The block that the canvas has been asked to bring into view. The canvas clears it. */
export const useReveal = create<{ block?: string }>(() => ({}));

/** Selects a block and brings it into view, opening its blueprint if need be. */
export function revealBlock(block: string, blueprintId?: string): void {
  if (blueprintId) openBlueprint(blueprintId);
  select({ blocks: [block] });
  useReveal.setState({ block });
}
