import { ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';

interface FoldProps {
  title: string;
  startsClosed?: boolean;
  children: ReactNode;
}

export function Fold({ title, startsClosed, children }: FoldProps): ReactNode {
  const [isOpen, setOpen] = useState(!startsClosed);
  return (
    <div className="debug-fold" role="group" aria-label={title}>
      <button
        type="button"
        className="row field-label"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        <ChevronRight className="twisty" />
        {title}
      </button>
      {isOpen && children}
    </div>
  );
}
