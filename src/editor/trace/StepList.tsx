import { useEffectEvent, useLayoutEffect, type KeyboardEvent, type ReactNode } from 'react';
import { NO_STEP } from '../../engine/trace.ts';
import { chooseStep } from '../simulation/choose.ts';
import type { Recording } from '../simulation/recording.ts';
import { failureOf, publish, useSimulation } from '../simulation/state.ts';
import { progressOf, rowId, StepRow } from './StepRow.tsx';
import { useRowWindow } from './use-row-window.ts';

interface StepListProps {
  recording: Recording;
  rows: Int32Array;
  /** The rows are search results or one block's steps, without what they are nested in. */
  isFlat: boolean;
}

export function StepList({ recording, rows, isFlat }: StepListProps): ReactNode {
  const { tree } = recording;
  const chosen = useSimulation((state) => state.chosen);
  const progress = useSimulation(progressOf);
  const failed = useSimulation((state) => failureOf(state)?.step);
  const { scroller, onScroll, showRow, showAtTop, contentHeight, first, end, shift, rowsPerPage, height } =
    useRowWindow(rows.length);

  const showChosen = useEffectEvent(() => {
    const row = chosen === NO_STEP ? -1 : rows.indexOf(chosen);
    if (row < 0) return;
    // A run that is chosen from elsewhere, such as the timeline, is opened for the steps under it.
    const opensRun = tree.parents[chosen] === NO_STEP && document.activeElement !== scroller.current;
    if (opensRun) showAtTop(row);
    else showRow(row);
  });
  useLayoutEffect(() => showChosen(), [chosen, height]);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const row = rows.indexOf(chosen);
    const isExpanded = isFlat || row < 0 ? undefined : tree.isExpanded(chosen);
    const goTo = (wanted: number): void => {
      const reached = Math.max(0, Math.min(wanted, rows.length - 1));
      chooseStep(rows[reached]!);
      showRow(reached);
    };
    const toggle = (): void => {
      if (isExpanded !== undefined) tree.setExpanded(chosen, !isExpanded);
      publish();
    };
    const goToParent = (): void => {
      if (!isFlat && row >= 0) goTo(rows.indexOf(tree.parents[chosen]!));
    };
    const actions: Record<string, () => unknown> = {
      ArrowDown: () => goTo(row + 1),
      ArrowUp: () => goTo(row - 1),
      PageDown: () => goTo(row + rowsPerPage),
      PageUp: () => goTo(row - rowsPerPage),
      Home: () => goTo(0),
      End: () => goTo(rows.length),
      ArrowRight: () => (isExpanded ? goTo(row + 1) : toggle()),
      ArrowLeft: () => (isExpanded ? toggle() : goToParent()),
      Enter: toggle,
      ' ': toggle,
      Escape: () => chooseStep(NO_STEP),
    };
    if (!Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    actions[event.key]!();
  };

  const mounted = [...rows.subarray(first, end)];
  return (
    <div
      ref={scroller}
      className="step-list"
      role="tree"
      aria-label="Steps"
      aria-activedescendant={mounted.includes(chosen) ? rowId(chosen) : undefined}
      tabIndex={0}
      onScroll={onScroll}
      onKeyDown={onKeyDown}
    >
      <div className="step-list-content" style={{ height: contentHeight }}>
        <div style={{ transform: `translateY(${Math.round(shift)}px)` }}>
          {mounted.map((step) => (
            <StepRow
              key={step}
              recording={recording}
              step={step}
              isFlat={isFlat}
              isExpanded={isFlat ? undefined : tree.isExpanded(step)}
              isChosen={step === chosen}
              isLater={chosen !== NO_STEP && step > chosen}
              hasFailed={step === failed}
              progress={progress}
              duration={tree.durations[step]!}
            />
          ))}
        </div>
      </div>
    </div>
  );
}
