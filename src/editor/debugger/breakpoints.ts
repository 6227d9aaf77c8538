import { own, withField } from '../../blueprint/json.ts';
import type { Breakpoint, Breakpoints, PauseRules } from '../../simulator/debug/messages.ts';
import type { Program } from '../../simulator/program.ts';
import { useSimulation } from '../simulation/state.ts';
import { defineAttachment } from '../workspace/attachments.ts';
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

export async function pauseRulesFor({ ids }: Program): Promise<PauseRules> {
  const all = await Promise.all(ids.map((id) => breakpoints.get(id)));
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
usePreferences.subscribe((now, before) => {
  if (
    now.pauseOnSystemError !== before.pauseOnSystemError ||
    now.pauseOnNoSuccess !== before.pauseOnNoSuccess
  )
    void tellSimulation();
});
