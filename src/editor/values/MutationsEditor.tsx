import { Plus, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Mutation } from '../../blueprint/queries.ts';
import { counted } from '../../blueprint/words.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { AnyEditor } from './AnyEditor.tsx';
import { FieldName, useRows } from './builder.tsx';
import type { Draft, EditorProps } from './draft.ts';
import { NumberEditor } from './ScalarEditors.tsx';

export function MutationsEditor({ label, initial, onChange }: EditorProps): ReactNode {
  const { rows, add, set, remove } = useRows(initial as readonly Mutation[], onChange);
  return (
    <div className="stack builder" role="group" aria-label={label}>
      <div className="row muted">
        <span className="grow">
          {rows.length === 0 ? 'No changes yet' : `${counted(rows.length, 'change')}, applied in order`}
        </span>
        <Button
          variant="quiet"
          icon={Plus}
          aria-label="Add set"
          onClick={() => add({ op: 'set', field: '', value: '' }, undefined)}
        >
          Set
        </Button>
        <Button
          variant="quiet"
          icon={Plus}
          aria-label="Add increment"
          onClick={() => add({ op: 'increment', field: '', by: 1 }, undefined)}
        >
          Increment
        </Button>
      </div>
      {rows.map(({ key, initial: mutation }) => (
        <div key={key} className="builder-row">
          <Change initial={mutation} onChange={(draft) => set(key, draft)} />
          <IconButton icon={X} label="Remove" onClick={() => remove(key)} />
        </div>
      ))}
    </div>
  );
}

function Change({ initial, onChange }: { initial: Mutation; onChange: (draft: Draft) => void }): ReactNode {
  const { op } = initial;
  const first = op === 'set' ? initial.value : initial.by;
  const [parts, setParts] = useState<{ field: string; operand: Draft }>({
    field: initial.field,
    operand: first,
  });
  const change = (part: Partial<typeof parts>): void => {
    const { field, operand } = { ...parts, ...part };
    setParts({ field, operand });
    const isWhole = field.trim() !== '' && operand !== undefined;
    onChange(isWhole ? { op, field: field.trim(), [op === 'set' ? 'value' : 'by']: operand } : undefined);
  };
  const Operand = op === 'set' ? AnyEditor : NumberEditor;
  return (
    <div className="builder-parts">
      <span className="builder-word builder-verb">{op === 'set' ? 'Set' : 'Increment'}</span>
      <FieldName name={parts.field} onChange={(field) => change({ field })} />
      <span className="builder-word">{op === 'set' ? 'to' : 'by'}</span>
      <Operand
        label={op === 'set' ? 'Value' : 'Amount'}
        initial={first}
        onChange={(operand) => change({ operand })}
      />
    </div>
  );
}
