// Wherever pinned outputs are shown: on the block, beside the Run button, before a run and in the trace.
import { Pin } from 'lucide-react';
import type { ReactNode } from 'react';
import { library } from '../../blocks/index.ts';
import { own } from '../../blueprint/json.ts';
import { previewValue } from '../../blueprint/preview.ts';
import { counted } from '../../blueprint/words.ts';
import type { NodeInfo } from '../../simulator/messages.ts';
import { revealBlock } from '../canvas/reveal.ts';
import type { BlockView } from '../canvas/scene.ts';
import type { Recording } from '../simulation/recording.ts';
import { Button } from '../ui/Button.tsx';
import { Menu } from '../ui/Menu.tsx';
import { useCurrent } from '../workspace/current.ts';
import { editPinned, unpinAllCommand } from './commands.ts';
import { usePins, wasPinned, type PinnedBlock } from './pins.ts';
import './pinning.css';

export function PinnedTag({ view }: { view: BlockView }): ReactNode {
  const outputs = usePins(({ here }) => own(here, view.id));
  if (!outputs) return null;
  return (
    <button
      type="button"
      className="pinned-tag nodrag"
      title={`Simulations use ${previewValue(outputs, 200)} in place of running this block. Click to edit.`}
      onFocus={(event) => event.stopPropagation()}
      onClick={(event) => {
        event.stopPropagation();
        void editPinned(view);
      }}
    >
      <Pin /> Pinned
    </button>
  );
}

function titleOf({ blueprintId, block }: PinnedBlock): string {
  const { blueprints, id } = useCurrent.getState();
  const { name, blocks } = blueprints.get(blueprintId)!;
  const found = blocks.get(block);
  const title = found?.title ?? library.get(found?.type ?? '')?.title ?? block;
  return blueprintId === id ? title : `${title} in ${name}`;
}

export function PinsMenu(): ReactNode {
  const pinned = usePins(({ all }) => all);
  if (pinned.length === 0) return null;
  const label = counted(pinned.length, 'pinned block');
  const links = pinned.map((it) => ({
    title: titleOf(it),
    icon: Pin,
    run: () => revealBlock(it.block, it.blueprintId),
  }));
  return (
    <Menu entries={[...links, 'separator', unpinAllCommand]}>
      <Button variant="quiet" className="pins-button" icon={Pin} aria-label={label} title={label}>
        {pinned.length}
      </Button>
    </Menu>
  );
}

export function PinsNotice(): ReactNode {
  const pinned = usePins(({ all }) => all);
  if (pinned.length === 0) return null;
  const titles = pinned.map(titleOf).join(', ');
  return (
    <p className="row pins-notice" role="note">
      <Pin />
      <span className="grow clip" title={titles}>
        Pinned outputs stand in for {titles}
      </span>
      <button type="button" className="link" onClick={unpinAllCommand.run}>
        Unpin all
      </button>
    </p>
  );
}

export function PinnedStepSign({ recording, node }: { recording: Recording; node: NodeInfo }): ReactNode {
  return wasPinned(recording, node) && <Pin className="pinned-step" role="img" aria-label="Pinned" />;
}
