import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';

/** By title. The sections come and go with each pause, and stay as they were left. */
const useOpen = create<Readonly<Record<string, boolean>>>(() => ({}));

interface FoldProps {
  title: string;
  startsClosed?: boolean;
  children: ReactNode;
}

export function Fold({ title, startsClosed, children }: FoldProps): ReactNode {
  const isOpen = useOpen((open) => open[title] ?? !startsClosed);
  return (
    <div className="debug-fold" role="group" aria-label={title}>
      <button
        type="button"
        className="row field-label"
        aria-expanded={isOpen}
        onClick={() => useOpen.setState({ [title]: !isOpen })}
      >
        <ChevronRight className="twisty" />
        {title}
      </button>
      {isOpen && children}
    </div>
  );
}
