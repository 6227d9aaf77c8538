import { useId, useState, type FormEvent, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { freeName } from '../editing/add-block.ts';
import { CollapseRefusal } from '../editing/collapse-plan.ts';
import { collapse } from '../editing/collapse.ts';
import { functionNameFault } from '../inspector/names.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { openDialog } from '../ui/dialogs.tsx';
import { edit, useCurrent } from '../workspace/current.ts';
import { focusBlock, notifyRefusal } from './actions.ts';
import { useSelection } from './selection.ts';

function tryCollapse(name: string): ReturnType<typeof collapse> | undefined {
  const { blueprints, id } = useCurrent.getState();
  try {
    return collapse(blueprints, id, useSelection.getState().blocks, name);
  } catch (error) {
    if (!(error instanceof CollapseRefusal)) throw error;
    notifyRefusal(error.message);
    return undefined;
  }
}

/** Asks for a name only once it is clear that the selection can be collapsed. */
export function collapseSelection(): void {
  const suggested = freeName('helper', (name) => functionNameFault(name) !== undefined);
  if (tryCollapse(suggested)) openDialog((close) => <CollapseDialog suggested={suggested} onClose={close} />);
}

function CollapseDialog({ suggested, onClose }: { suggested: string; onClose: () => void }): ReactNode {
  const [name, setName] = useState(suggested);
  const form = useId();
  const fault = functionNameFault(name.trim());
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    flushSync(onClose);
    const collapsed = tryCollapse(name.trim());
    if (!collapsed) return;
    edit(() => collapsed.blueprint, { label: 'Collapse into a function' });
    focusBlock(collapsed.id);
  };
  return (
    <Dialog
      title="Collapse into a function"
      description="The blocks move under the rest of the blueprint, and a call takes their place."
      width={420}
      footer={
        <Button type="submit" form={form} variant="primary" disabled={fault !== undefined}>
          Collapse
        </Button>
      }
      onClose={onClose}
    >
      <form id={form} className="field" onSubmit={submit}>
        <label className="field">
          <span className="field-label">Name</span>
          <input
            className="input"
            value={name}
            onFocus={({ target }) => target.select()}
            aria-invalid={fault !== undefined}
            onChange={({ target }) => setName(target.value)}
          />
        </label>
        {fault && (
          <p className="fault" role="alert">
            {fault}
          </p>
        )}
      </form>
    </Dialog>
  );
}
