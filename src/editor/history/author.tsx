import { useState, type ReactNode } from 'react';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { openDialog } from '../ui/dialogs.tsx';
import { usePreferences } from '../workspace/preferences.ts';

export function askForName(): void {
  openDialog((close) => <NameDialog onClose={close} />);
}

function NameDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [typed, setTyped] = useState(usePreferences.getState().author);
  const author = typed.trim();
  const save = (): void => {
    usePreferences.setState({ author });
    onClose();
  };
  return (
    <Dialog
      title="Your name"
      description="Your edits in this browser are logged under it from now on."
      width={420}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="primary" type="submit" form="author" disabled={!author}>
            Save
          </Button>
        </>
      }
      onClose={onClose}
    >
      <form id="author" className="field" action={save}>
        <input
          className="input"
          aria-label="Name"
          maxLength={60}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
      </form>
    </Dialog>
  );
}
