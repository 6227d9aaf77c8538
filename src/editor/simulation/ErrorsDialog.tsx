import { ArrowRight, CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { library } from '../../blocks/index.ts';
import { counted } from '../../blueprint/words.ts';
import type { Problem } from '../../engine/node.ts';
import type { Program } from '../../simulator/program.ts';
import { revealBlock } from '../canvas/reveal.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';

const MOST_LISTED = 100;

interface ErrorsDialogProps {
  name: string;
  program: Program;
  errors: readonly Problem[];
  onClose: () => void;
}

export function ErrorsDialog({ name, program, errors, onClose }: ErrorsDialogProps): ReactNode {
  const placeOf = ({ blueprint, block }: Problem): string => {
    const owner = program.blueprints[blueprint]!;
    const { title, type } = owner.blocks.get(block)!;
    return `${title ?? library.get(type)?.title ?? type}${blueprint > 0 ? ` in ${owner.name}` : ''}`;
  };
  const jumpTo = ({ blueprint, block }: Problem): void => {
    onClose();
    revealBlock(block, program.ids[blueprint]);
  };
  return (
    <Dialog
      title={`${name} cannot run yet`}
      description={`${counted(errors.length, 'error')} to fix first. Choose one to go to its block.`}
      footer={<Button onClick={onClose}>Back to the canvas</Button>}
      onClose={onClose}
    >
      <ul className="run-errors">
        {errors.slice(0, MOST_LISTED).map((error, index) => (
          <li key={index}>
            <button type="button" onClick={() => jumpTo(error)}>
              <CircleAlert />
              <span className="grow">
                <strong>{placeOf(error)}</strong> {error.message}
              </span>
              <ArrowRight />
            </button>
          </li>
        ))}
      </ul>
      {errors.length > MOST_LISTED && <p className="muted">These are the first {MOST_LISTED}.</p>}
    </Dialog>
  );
}
