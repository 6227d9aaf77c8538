// All of history that loads with the editor. The pane comes when it is first opened.
import { History, ScrollText } from 'lucide-react';
import type { ComponentType, ReactNode } from 'react';
import { create } from 'zustand';
import { onlyBlock, useSelection } from '../canvas/selection.ts';
import type { Command } from '../ui/command.ts';
import { loadPart } from '../values/load-part.ts';
import { useCurrent } from '../workspace/current.ts';

export interface PaneProps {
  readonly blueprintId: string;
  /** Makes it that block's revisions. */
  readonly block: string | undefined;
  readonly onScope: (block: string | undefined) => void;
  readonly onClose: () => void;
}

const useOpen = create<{ Pane?: ComponentType<PaneProps>; block?: string }>(() => ({}));

useCurrent.subscribe(({ id }, before) => id !== before.id && useOpen.setState({ block: undefined }));

async function openHistory(block: string | undefined): Promise<void> {
  const loaded = await loadPart(import('./HistoryPane.tsx'));
  if (loaded) useOpen.setState({ Pane: loaded.HistoryPane, block });
}

export const historyCommands = {
  auditLog: { title: 'Audit log', icon: ScrollText, run: () => openHistory(undefined) },
  revisions: {
    title: 'Revisions',
    icon: History,
    isEnabled: () => onlyBlock(useSelection.getState()) !== undefined,
    run: () => openHistory(onlyBlock(useSelection.getState())),
  },
} satisfies Record<string, Command>;

export function useIsHistoryOpen(): boolean {
  return useOpen(({ Pane }) => Pane !== undefined);
}

export function HistoryColumn(): ReactNode {
  const { Pane, block } = useOpen();
  const id = useCurrent((current) => current.id);
  if (!Pane) return null;
  return (
    <Pane
      key={`${id} ${block}`}
      blueprintId={id}
      block={block}
      onScope={(scope) => useOpen.setState({ block: scope })}
      onClose={() => useOpen.setState({}, true)}
    />
  );
}
