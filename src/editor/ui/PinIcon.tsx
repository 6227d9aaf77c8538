import type { ReactNode } from 'react';
import { PIN_TYPES, type PinType } from '../../blueprint/pin-types.ts';
import { pinColour } from './theme.ts';

export function PinIcon({ type, hollow = false }: { type: PinType; hollow?: boolean }): ReactNode {
  return (
    <svg
      className={hollow ? 'pin-icon hollow' : 'pin-icon'}
      viewBox="0 0 12 12"
      style={{ color: pinColour(type) }}
      aria-hidden
    >
      <path d={PIN_TYPES[type].shape} />
    </svg>
  );
}
