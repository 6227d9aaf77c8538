import { Footprints } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ValueRef } from '../../simulator/messages.ts';
import { IconButton } from '../ui/Button.tsx';
import { showTrail, TRAIL_QUESTION } from './open.tsx';
import './marks.css';

/** It shows while the pointer or the focus is in its parent. */
export function TrailButton({ title, value }: { title: string; value: ValueRef }): ReactNode {
  return (
    <IconButton
      icon={Footprints}
      label={TRAIL_QUESTION}
      className="trail-button"
      onClick={() => showTrail(title, value)}
    />
  );
}
