import { Flame, X } from 'lucide-react';
import type { CSSProperties, ReactNode } from 'react';
import { useScene } from '../canvas/current-scene.ts';
import { nameOf } from '../canvas/face.ts';
import { revealBlock } from '../canvas/reveal.ts';
import { useSimulation } from '../simulation/state.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { heatColour, heatCommand, heatLabel, useHeat } from './heat.ts';
import './heat.css';

export function HeatMark({ block }: { block: string }): ReactNode {
  const heat = useHeat(({ blocks }) => blocks.get(block));
  if (!heat) return null;
  return (
    <div className="heat-mark" style={{ '--heat': heatColour(heat.level) } as CSSProperties}>
      <span>{heatLabel(heat)}</span>
    </div>
  );
}

export function HeatButton(): ReactNode {
  const isShown = useHeat((heat) => heat.isShown);
  return (
    <IconButton icon={Flame} label={heatCommand.title} aria-pressed={isShown} onClick={heatCommand.run} />
  );
}

const MEASURES = [
  ['count', 'Count'],
  ['milliseconds', 'Time'],
] as const;

export function HeatLegend(): ReactNode {
  const { isShown, measure } = useHeat();
  if (!isShown) return null;
  return (
    <div className="row heat-legend nodrag" role="group" aria-label="Heat" data-keeps-keys>
      {MEASURES.map(([option, label]) => (
        <Button
          key={option}
          variant="quiet"
          aria-pressed={option === measure}
          onClick={() => useHeat.setState({ measure: option })}
        >
          {label}
        </Button>
      ))}
      <span className="heat-scale" />
      <Hottest />
      <IconButton icon={X} label="Hide the heat" onClick={heatCommand.run} />
    </div>
  );
}

function Hottest(): ReactNode {
  const blocks = useHeat((heat) => heat.blocks);
  const isRunning = useSimulation(({ status, pause }) => status === 'running' && !pause);
  const view = useScene((scene) =>
    scene.blocks.get([...blocks.keys()].find((id) => scene.blocks.has(id)) ?? ''),
  );
  if (isRunning || !view)
    return (
      <span className="clip muted">{isRunning ? 'Measuring…' : 'Run to see where the work is done'}</span>
    );
  return (
    <button
      type="button"
      className="link clip"
      title="Show the hottest block"
      onClick={() => revealBlock(view.id)}
    >
      {nameOf(view.face)} <span className="muted">{heatLabel(blocks.get(view.id)!)}</span>
    </button>
  );
}
