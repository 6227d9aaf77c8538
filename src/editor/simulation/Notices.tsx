import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import './simulation.css';

/** A strip at the foot of a pane, for what the pane cannot show. */
export function Notices({ notices }: { notices: readonly (string | false | undefined)[] }): ReactNode {
  const text = notices.filter(Boolean).join(' ');
  if (!text) return null;
  return (
    <p className="run-notice" role="note">
      <TriangleAlert />
      {text}
    </p>
  );
}
