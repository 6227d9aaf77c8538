import { ChevronRight, Play } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { own, type Json } from '../../blueprint/json.ts';
import { PIN_TYPES } from '../../blueprint/pin-types.ts';
import type { Pin } from '../../engine/pins.ts';
import { PinIcon } from '../ui/PinIcon.tsx';
import { DateEditor } from '../values/DateEditor.tsx';
import { startingValue, type Draft } from '../values/draft.ts';
import { FormDialog } from '../values/FormDialog.tsx';
import { NumberEditor } from '../values/ScalarEditors.tsx';
import { ValueEditor } from '../values/ValueEditor.tsx';
import type { SimulationValues } from './remembered.ts';

interface ValuesDialogProps {
  name: string;
  pins: readonly Pin[];
  remembered: SimulationValues;
  onSimulate: (values: SimulationValues) => void;
  onClose: () => void;
}

const LARGEST_SEED = 2 ** 32 - 1;

function seedFault(seed: number): string | undefined {
  const fits = Number.isInteger(seed) && seed >= 0 && seed <= LARGEST_SEED;
  return fits ? undefined : `A seed is a whole number from 0 to ${LARGEST_SEED}.`;
}

export function ValuesDialog({ name, pins, remembered, onSimulate, onClose }: ValuesDialogProps): ReactNode {
  const [drafts, setDrafts] = useState<readonly Draft[]>(() =>
    pins.map(({ id, type }) => {
      const value = own(remembered.inputs, id);
      return value === null ? null : startingValue(type, value);
    }),
  );
  const [start, setStart] = useState<Draft>(remembered.start ?? null);
  const [seed, setSeed] = useState<Draft>(remembered.seed ?? null);
  const simulate = (): void =>
    onSimulate({
      inputs: Object.fromEntries(pins.map(({ id }, index) => [id, drafts[index] ?? null])),
      start: typeof start === 'string' ? start : undefined,
      seed: typeof seed === 'number' ? seed : undefined,
    });
  return (
    <FormDialog
      title={`Simulation values for ${name}`}
      description={
        pins.length > 0
          ? 'They are remembered for this trigger, in this browser.'
          : 'This function takes no inputs. Select its block to add some.'
      }
      action="Simulate"
      icon={Play}
      isValid={![...drafts, start, seed].includes(undefined)}
      onSubmit={simulate}
      onClose={onClose}
    >
      {pins.map((pin, index) => (
        <InputField
          key={pin.id}
          pin={pin}
          initial={drafts[index] ?? null}
          onChange={(draft) => setDrafts((all) => all.with(index, draft))}
        />
      ))}
      <details
        className="run-conditions"
        open={remembered.start !== undefined || remembered.seed !== undefined}
      >
        <summary>
          <ChevronRight /> Start time and seed
        </summary>
        <div className="field">
          <span className="field-label">Start time of the simulated clock. Blank is now.</span>
          <DateEditor label="Start time" initial={remembered.start ?? null} optional onChange={setStart} />
        </div>
        <div className="field">
          <span className="field-label">Seed. The same seed gives the same random numbers.</span>
          <NumberEditor
            label="Seed"
            initial={remembered.seed ?? null}
            blank="A new one each time"
            faultOf={seedFault}
            onChange={setSeed}
          />
        </div>
      </details>
    </FormDialog>
  );
}

interface InputFieldProps {
  pin: Pin;
  initial: Json;
  onChange: (draft: Draft) => void;
}

function InputField({ pin: { id, type }, initial, onChange }: InputFieldProps): ReactNode {
  // These two have their own way to say "nothing".
  const canBeEmptied = type !== 'any' && type !== 'file';
  const [isEmpty, setIsEmpty] = useState(canBeEmptied && initial === null);
  const [first] = useState(() => startingValue(type, initial));
  const [draft, setDraft] = useState<Draft>(first);
  return (
    <div className="run-input">
      <span className="row run-input-name">
        <PinIcon type={type} />
        <strong className="clip">{id}</strong>
        <span className="muted">{PIN_TYPES[type].label}</span>
      </span>
      <div className="run-input-editor" hidden={isEmpty}>
        <ValueEditor
          type={type}
          label={id}
          initial={first}
          onChange={(changed) => {
            setDraft(changed);
            onChange(changed);
          }}
        />
      </div>
      {isEmpty && <p className="run-input-editor muted">The function gets nothing for this input.</p>}
      {canBeEmptied && (
        <label className="row run-input-empty">
          <input
            type="checkbox"
            checked={isEmpty}
            onChange={({ target }) => {
              setIsEmpty(target.checked);
              onChange(target.checked ? null : draft);
            }}
          />
          Leave empty
        </label>
      )}
    </div>
  );
}
