import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../ui/Button.tsx';
import { usePreferences } from '../workspace/preferences.ts';

interface DockPaneProps {
  title: string;
  /** What goes in the header after the title. */
  tools?: ReactNode;
  children: ReactNode;
}

/** The frame of one of the dock's tabs: a region named by its title. */
export function DockPane({ title, tools, children }: DockPaneProps): ReactNode {
  return (
    <section className="pane" aria-label={title}>
      <div className="pane-header">
        <h2>{title}</h2>
        <div className="row grow">{tools}</div>
        <IconButton
          icon={X}
          label="Close this pane"
          onClick={() => usePreferences.setState({ showTrace: false })}
        />
      </div>
      {children}
    </section>
  );
}
