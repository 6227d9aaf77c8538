import { ChevronDown, ChevronUp, CircleCheck, ListFilter } from 'lucide-react';
import { useEffect, useEffectEvent, useState, type KeyboardEvent, type ReactNode } from 'react';
import { counted } from '../../blueprint/words.ts';
import type { ComparedRow } from '../../simulator/experiments/comparison.ts';
import { revealBlock } from '../canvas/reveal.ts';
import { chooseStep } from '../simulation/choose.ts';
import { useSimulation } from '../simulation/state.ts';
import { useRowWindow } from '../trace/use-row-window.ts';
import { IconButton } from '../ui/Button.tsx';
import { useCurrent } from '../workspace/current.ts';
import { ChangeList, CompareRow, compareRowId } from './CompareRow.tsx';
import type { KeptRun } from './kept-runs.ts';
import type { OpenComparison } from './use-comparison.ts';

interface ComparedStepsProps {
  comparison: OpenComparison;
  before: KeptRun;
  after: KeptRun;
}

/** Shows a row's step in the run on show, or else its block. */
function reveal(row: ComparedRow, runs: Record<'before' | 'after', KeptRun>): void {
  const shown = useSimulation.getState().recording?.id;
  const sideOnShow = (['after', 'before'] as const).find((side) => runs[side].id === shown && row[side]);
  if (sideOnShow) return chooseStep(row[sideOnShow]!.details.step);
  const side = row.after ? 'after' : 'before';
  const { block, blueprint } = row[side]!.node;
  const id = runs[side].recipe.ids[blueprint]!;
  if (useCurrent.getState().blueprints.get(id)?.blocks.has(block)) revealBlock(block, id);
}

export function ComparedSteps({ comparison, before, after }: ComparedStepsProps): ReactNode {
  const { differences, first: firstDifference, rowCount } = comparison;
  const [isFiltered, setFiltered] = useState(false);
  const [chosen, setChosen] = useState(firstDifference);
  const [loaded, setLoaded] = useState<ReadonlyMap<number, ComparedRow>>(new Map());
  const count = isFiltered ? differences.length : rowCount;
  const rowAt = (place: number): number => (isFiltered ? differences[place]! : place);
  const chosenPlace = isFiltered ? differences.indexOf(chosen) : chosen;
  const { scroller, onScroll, showRow, contentHeight, first, end, shift, rowsPerPage, height } =
    useRowWindow(count);
  const mounted = Array.from({ length: Math.max(0, end - first) }, (_, i) => rowAt(first + i));

  const load = useEffectEvent(() => comparison.rows(chosen < 0 ? mounted : [...mounted, chosen]));
  useEffect(() => {
    void load().then((rows) => rows && setLoaded(new Map(rows.map((found) => [found.row, found]))));
  }, [first, end, isFiltered, chosen]);
  useEffect(() => {
    if (chosenPlace < 0) return;
    // With a row of context on either side.
    for (const place of [chosenPlace + 1, chosenPlace - 1, chosenPlace]) showRow(Math.max(0, place));
  }, [chosenPlace, height, showRow]);

  const choose = async (row: number | undefined): Promise<void> => {
    if (row === undefined) return;
    setChosen(row);
    const [found] = (await comparison.rows([row])) ?? [];
    if (found) reveal(found, { before, after });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const distance = new Map([
      ['ArrowDown', 1],
      ['ArrowUp', -1],
      ['PageDown', rowsPerPage],
      ['PageUp', -rowsPerPage],
      ['End', count],
      ['Home', -count],
    ]).get(event.key);
    if (distance === undefined || event.altKey) return;
    event.preventDefault();
    void choose(rowAt(Math.max(0, Math.min(chosenPlace + distance, count - 1))));
  };
  const isSame = differences.length === 0;
  const changes = loaded.get(chosen)?.changes ?? [];
  return (
    <>
      <div className="row compare-summary">
        {isSame && <CircleCheck />}
        <span className="clip" role="status">
          {isSame ? 'No differences' : counted(differences.length, 'difference')} in{' '}
          {counted(rowCount, 'step')}
        </span>
        <span className="grow" />
        {!isSame && (
          <>
            <button type="button" className="link" onClick={() => void choose(firstDifference)}>
              First difference
            </button>
            <IconButton
              icon={ChevronUp}
              label="Previous difference"
              disabled={chosen <= differences[0]!}
              onClick={() => void choose(differences.findLast((row) => row < chosen))}
            />
            <IconButton
              icon={ChevronDown}
              label="Next difference"
              disabled={chosen >= differences.at(-1)!}
              onClick={() => void choose(differences.find((row) => row > chosen))}
            />
            <IconButton
              icon={ListFilter}
              label="Only differences"
              aria-pressed={isFiltered}
              onClick={() => setFiltered(!isFiltered)}
            />
          </>
        )}
      </div>
      <div className="trace-body">
        <div
          ref={scroller}
          className="step-list"
          role="listbox"
          aria-label="Compared steps"
          aria-activedescendant={mounted.includes(chosen) ? compareRowId(chosen) : undefined}
          tabIndex={0}
          onScroll={onScroll}
          onKeyDown={onKeyDown}
        >
          <div className="step-list-content" style={{ height: contentHeight }}>
            <div style={{ transform: `translateY(${Math.round(shift)}px)` }}>
              {mounted.map((row) => (
                <CompareRow
                  key={row}
                  row={row}
                  found={loaded.get(row)}
                  isFlat={isFiltered}
                  isFirst={row === firstDifference}
                  isChosen={row === chosen}
                  onChoose={() => void choose(row)}
                />
              ))}
            </div>
          </div>
        </div>
      </div>
      {changes.length > 0 && <ChangeList changes={changes} />}
    </>
  );
}
