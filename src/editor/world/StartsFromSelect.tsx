import type { ReactNode } from 'react';
import { counted } from '../../blueprint/words.ts';
import { useSimulation } from '../simulation/state.ts';
import { sampleData } from '../workspace/attachments.ts';
import { lastRunOf, setCarryingOn, useStartingData } from './starting-data.ts';

/** Put it inside a label. */
export function StartsFromSelect({ blueprintId }: { blueprintId: string }): ReactNode {
  const isOnShow = useSimulation((state) => lastRunOf(blueprintId, state) !== undefined);
  const hasLastRun = useStartingData(({ left }) => left.has(blueprintId)) || isOnShow;
  const carriesOn = useStartingData(({ carryingOn }) => carryingOn.has(blueprintId));
  const size = Object.values(sampleData.use(blueprintId)).reduce((sum, { length }) => sum + length, 0);
  return (
    <select
      className="input"
      value={hasLastRun && carriesOn ? 'last' : 'sample'}
      onChange={({ target }) => setCarryingOn(blueprintId, target.value === 'last')}
    >
      <option value="sample">The sample data ({size === 0 ? 'empty' : counted(size, 'document')})</option>
      <option value="last" disabled={!hasLastRun}>
        What the last run left
      </option>
    </select>
  );
}
