import { useState, type ReactNode } from 'react';
import type { Draft } from '../values/draft.ts';
import { NumberEditor } from '../values/ScalarEditors.tsx';
import { SECONDS_IN, type TimeUnit } from './time.ts';

const UNITS = Object.keys(SECONDS_IN) as TimeUnit[];

interface DurationFieldProps {
  label: string;
  /** In seconds. */
  initial: number;
  onChange: (seconds: number | undefined) => void;
}

export function DurationField({ label, initial, onChange }: DurationFieldProps): ReactNode {
  const [unit, setUnit] = useState(
    () => UNITS.findLast((name) => initial > 0 && initial % SECONDS_IN[name] === 0) ?? 'second',
  );
  const [amount, setAmount] = useState<Draft>(initial / SECONDS_IN[unit]);
  const change = (newAmount: Draft, newUnit: TimeUnit): void => {
    setAmount(newAmount);
    setUnit(newUnit);
    onChange(typeof newAmount === 'number' ? newAmount * SECONDS_IN[newUnit] : undefined);
  };
  return (
    <div className="field">
      <span className="field-label">{label}</span>
      <div className="row duration-field">
        <NumberEditor
          label={label}
          initial={amount ?? 0}
          faultOf={(typed) => (typed < 0 ? 'The clock only runs forward.' : undefined)}
          onChange={(typed) => change(typed, unit)}
        />
        <select
          className="input"
          aria-label="Unit"
          value={unit}
          onChange={({ target }) => change(amount, target.value as TimeUnit)}
        >
          {UNITS.map((name) => (
            <option key={name} value={name}>
              {name}s
            </option>
          ))}
        </select>
      </div>
    </div>
  );
}
