import { deepEqual, own, withField } from '../../blueprint/json.ts';
import type { Breakpoint, Breakpoints, PauseRules } from '../../simulator/debug/messages.ts';
import type { Program } from '../../simulator/program.ts';
import { useSimulation } from '../simulation/state.ts';
import { defineAttachment } from '../workspace/attachments.ts';
import { useCurrent } from '../workspace/current.ts';
import type { Blueprints } from '../workspace/workspace.ts';
import { usePreferences } from '../workspace/preferences.ts';

export const breakpoints = defineAttachment<Breakpoints>('breakpoints', {});

/** With no breakpoint, it removes the block's. */
export function setBreakpoint(blueprintId: string, block: string, breakpoint?: Breakpoint): Promise<void> {
  return breakpoints.update(blueprintId, (all) => withField(all, block, breakpoint));
}

/** When some of the blocks have none, all get one. */
export function toggleBreakpoints(blueprintId: string, blocks: readonly string[]): Promise<void> {
  return breakpoints.update(blueprintId, (all) =>
    blocks.every((block) => own(all, block))
      ? Object.fromEntries(Object.entries(all).filter(([block]) => !blocks.includes(block)))
      : { ...Object.fromEntries(blocks.map((block) => [block, {}])), ...all },
  );
}

/** A deleted block's breakpoint stays stored for Undo, but a run that still has the block must not pause there. */
function inForce(id: string, all: Breakpoints, blueprints: Blueprints): Breakpoints {
  return Object.fromEntries(Object.entries(all).filter(([block]) => blueprints.get(id)?.blocks.has(block)));
}

export async function pauseRulesFor({ ids }: Program): Promise<PauseRules> {
  const all = await Promise.all(
    ids.map(async (id) => inForce(id, await breakpoints.get(id), useCurrent.getState().blueprints)),
  );
  const { pauseOnSystemError, pauseOnNoSuccess } = usePreferences.getState();
  return { breakpoints: all, onSystemError: pauseOnSystemError, onNoSuccess: pauseOnNoSuccess };
}

/** A simulation at rest needs them too, as its clock can be run on. */
async function tellSimulation(): Promise<void> {
  const { recording } = useSimulation.getState();
  if (!recording) return;
  const rules = await pauseRulesFor(recording.program);
  await recording.ask((session) => session.debugger.setRules(rules));
}

breakpoints.subscribe(() => void tellSimulation());
useCurrent.subscribe((now, before) => {
  const hasChanged = (id: string): boolean => {
    const all = breakpoints.peek(id);
    return !deepEqual(inForce(id, all, now.blueprints), inForce(id, all, before.blueprints));
  };
  if (useSimulation.getState().recording?.program.ids.some(hasChanged)) void tellSimulation();
});
usePreferences.subscribe((now, before) => {
  if (
    now.pauseOnSystemError !== before.pauseOnSystemError ||
    now.pauseOnNoSuccess !== before.pauseOnNoSuccess
  )
    void tellSimulation();
});
