import { Check, CircleAlert, Download, LoaderCircle, RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../ui/Button.tsx';
import { useWorkspace, workspace } from '../workspace/current.ts';
import { exportBlueprint } from './files.tsx';

const LOOKS = {
  saved: { icon: Check, text: 'Saved' },
  saving: { icon: LoaderCircle, text: 'Saving…' },
  failed: { icon: CircleAlert, text: 'Saving failed' },
};

export function SaveStatus(): ReactNode {
  const status = useWorkspace((state) => state.status);
  const { icon: Icon, text } = LOOKS[status];
  return (
    <span
      className="save-status row"
      role="status"
      aria-label="Save status"
      aria-live="off"
      data-status={status}
    >
      <Icon />
      {text}
    </span>
  );
}

export function SaveFailure(): ReactNode {
  const failure = useWorkspace((state) => state.failure);
  const hasUnsaved = useWorkspace(() => workspace.unsaved().size > 0);
  if (!failure) return null;
  return (
    <div className="save-failure row" role="alert">
      <CircleAlert />
      <span className="grow">
        <b>{hasUnsaved ? 'Your latest edits are only in this tab.' : 'New edits cannot be saved.'}</b>{' '}
        {failure}
      </span>
      {hasUnsaved && (
        <Button
          icon={Download}
          onClick={() => workspace.unsaved().forEach((blueprint, id) => void exportBlueprint(blueprint, id))}
        >
          Download unsaved work
        </Button>
      )}
      <Button icon={RotateCw} onClick={() => void workspace.refresh()}>
        Try again
      </Button>
    </div>
  );
}
