import { useMemo, type ReactNode } from 'react';
import type { Json } from '../../blueprint/json.ts';
import { previewOf } from '../../simulator/value-pages.ts';
import { Button } from '../ui/Button.tsx';
import { describeSize } from './size.ts';

/** In characters. Beyond it a field becomes slow to type in. */
export const LONGEST_EDITABLE = 200_000;

interface LargeValueProps {
  label: string;
  value: Json;
  onClear: () => void;
}

export function LargeValue({ label, value, onClear }: LargeValueProps): ReactNode {
  const preview = useMemo(() => previewOf(value), [value]);
  return (
    <div className="row value-box" role="group" aria-label={label}>
      <div className="grow">
        <p className="mono clip">{preview.text}</p>
        <p className="muted">{describeSize(preview)}. Too large to edit here, and used whole.</p>
      </div>
      <Button onClick={onClear}>Clear</Button>
    </div>
  );
}
