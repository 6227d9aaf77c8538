import { Flame } from 'lucide-react';
import { create } from 'zustand';
import type { Recording } from '../simulation/recording.ts';
import { formatDuration, shortCount } from '../simulation/format.ts';
import { useSimulation } from '../simulation/state.ts';
import type { Command } from '../ui/command.ts';
import { useCurrent } from '../workspace/current.ts';
import { measureEffort } from './measure.ts';

export type HeatMeasure = 'count' | 'milliseconds';

export interface BlockHeat extends Readonly<Record<HeatMeasure, number>> {
  /** From 0 to 1, for the hottest block of the open blueprint. */
  readonly level: number;
}

interface Heat {
  readonly isShown: boolean;
  readonly measure: HeatMeasure;
  /** The blocks of the open blueprint that ran, hottest first. */
  readonly blocks: ReadonlyMap<string, BlockHeat>;
}

const NO_BLOCKS: Heat['blocks'] = new Map();
export const useHeat = create<Heat>(() => ({ isShown: false, measure: 'count', blocks: NO_BLOCKS }));

export const heatCommand: Command = {
  title: 'Heat overlay',
  icon: Flame,
  isChecked: () => useHeat.getState().isShown,
  run: () => useHeat.setState(({ isShown }) => ({ isShown: !isShown })),
};

/** A few colours, so that each is worked out once for the 2D canvas. */
const SHADES = 10;

export function heatColour(level: number): string {
  const share = (Math.round(level * SHADES) * 100) / SHADES;
  return `color-mix(in oklch, var(--heat-hot) ${share}%, var(--heat-cold))`;
}

export function heatFigure({ count, milliseconds }: BlockHeat, measure: HeatMeasure): string {
  if (measure === 'count') return `×${shortCount(count)}`;
  return formatDuration(milliseconds).replace(/^\d/, '~$&');
}

export function heatLabel(heat: BlockHeat): string {
  return `${heatFigure(heat, 'count')} · ${heatFigure(heat, 'milliseconds')}`;
}

function heatOf({ tree, nodes, path }: Recording, blueprint: number, measure: HeatMeasure): Heat['blocks'] {
  const { counts, milliseconds } = measureEffort(tree, tree.length, path?.counts.length ?? 0);
  const here = [...nodes.values()].filter((node) => node.blueprint === blueprint && counts[node.index]! > 0);
  const passTimes = new Map(
    here.flatMap(({ kind, block, index }) => (kind === 'pass' ? [[block, milliseconds[index]!]] : [])),
  );
  const ran = here
    .filter(({ kind }) => kind !== 'pass')
    .map(({ block, index }) => ({
      block,
      count: counts[index]!,
      milliseconds: milliseconds[index]! + (passTimes.get(block) ?? 0),
    }))
    .sort((a, b) => b[measure] - a[measure]);
  const most = ran[0]?.[measure] ?? 0;
  // Counts span orders of magnitude, and a block that ran once is cold. Time is shown as a share.
  const levelOf = (amount: number): number =>
    measure === 'count' ? Math.log(amount) / Math.log(most) || 0 : Math.sqrt(amount / most) || 0;
  return new Map(ran.map(({ block, ...effort }) => [block, { ...effort, level: levelOf(effort[measure]) }]));
}

let measuredFrom: readonly unknown[] = [];

function refresh(): void {
  const { recording, status, pause } = useSimulation.getState();
  const { isShown, measure } = useHeat.getState();
  // It reads every step, so it waits for a run to come to rest.
  if (isShown && status === 'running' && !pause) return;
  const { id } = useCurrent.getState();
  const sources = isShown && recording ? [recording.id, recording.tree.length, status, id, measure] : [];
  if (sources.join() === measuredFrom.join()) return;
  measuredFrom = sources;
  const blocks =
    isShown && recording ? heatOf(recording, recording.program.ids.indexOf(id), measure) : NO_BLOCKS;
  useHeat.setState({ blocks });
}

useSimulation.subscribe(refresh);
useCurrent.subscribe(refresh);
useHeat.subscribe(refresh);
