import { useEffect, useRef, type ReactNode } from 'react';
import type { Json } from '../../blueprint/json.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { loadPart } from '../values/load-part.ts';

interface DiffDialogProps {
  title: string;
  before: Json | undefined;
  after: Json | undefined;
  onClose: () => void;
}

export function DiffDialog({ title, before, after, onClose }: DiffDialogProps): ReactNode {
  return (
    <Dialog title={title} width={960} footer={<Button onClick={onClose}>Done</Button>} onClose={onClose}>
      <div className="row field-label">
        <span className="grow">Before</span>
        <span className="grow">After</span>
      </div>
      <DiffView before={before} after={after} />
    </Dialog>
  );
}

function DiffView({ before, after }: Pick<DiffDialogProps, 'before' | 'after'>): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  useEffect(() => {
    let dispose: (() => void) | undefined;
    let isWanted = true;
    void loadPart(import('./monaco-diff.ts')).then((monaco) => {
      if (isWanted) dispose = monaco?.showDiff(host.current!, before, after);
    });
    return () => {
      isWanted = false;
      dispose?.();
    };
  }, [before, after]);
  return <div ref={host} className="history-diff" />;
}
