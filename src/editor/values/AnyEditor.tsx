import { useState, type ReactNode } from 'react';
import { isArray, type Json } from '../../blueprint/json.ts';
import { PIN_TYPES } from '../../blueprint/pin-types.ts';
import { DateEditor } from './DateEditor.tsx';
import { startingValue, type EditorProps } from './draft.ts';
import { JsonEditor } from './JsonEditor.tsx';
import { ConditionEditor, NumberEditor, TextEditor } from './ScalarEditors.tsx';

/** The types that a value inside `any` can have. */
export const PLAIN_EDITORS = {
  value: TextEditor,
  number: NumberEditor,
  condition: ConditionEditor,
  date: DateEditor,
  object: (props: EditorProps): ReactNode => <JsonEditor type="object" {...props} />,
  array: (props: EditorProps): ReactNode => <JsonEditor type="array" {...props} />,
};
type Kind = keyof typeof PLAIN_EDITORS | 'empty';
const KINDS = ['empty', ...Object.keys(PLAIN_EDITORS)] as Kind[];

function kindOf(value: Json): Kind {
  if (value === null) return 'empty';
  if (typeof value === 'string') return PIN_TYPES.date.spell(value) === value ? 'date' : 'value';
  if (typeof value === 'object') return isArray(value) ? 'array' : 'object';
  return typeof value === 'number' ? 'number' : 'condition';
}

export function AnyEditor({ label, initial, roomy, onChange }: EditorProps): ReactNode {
  const [{ kind, first }, setChoice] = useState({ kind: kindOf(initial), first: initial });
  const choose = (chosen: Kind): void => {
    const value = chosen === 'empty' ? null : startingValue(chosen, initial);
    setChoice({ kind: chosen, first: value });
    onChange(value);
  };
  const Editor = kind === 'empty' ? undefined : PLAIN_EDITORS[kind];
  return (
    <div className="any-editor" data-kind={kind}>
      <select
        className="input"
        aria-label={`Type of ${label}`}
        value={kind}
        onChange={({ target }) => choose(target.value as Kind)}
      >
        {KINDS.map((option) => (
          <option key={option} value={option}>
            {option === 'empty' ? option : PIN_TYPES[option].label}
          </option>
        ))}
      </select>
      {Editor && <Editor key={kind} label={label} initial={first} roomy={roomy} onChange={onChange} />}
    </div>
  );
}
