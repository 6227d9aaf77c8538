import { CircleAlert, CircleCheck, TriangleAlert } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { library } from '../../blocks/index.ts';
import { formatCount } from '../../blueprint/limits.ts';
import type { Problem } from '../../engine/node.ts';
import { revealBlock } from '../canvas/reveal.ts';
import { Button } from '../ui/Button.tsx';
import { useCurrent } from '../workspace/current.ts';
import './problems.css';
import { useProblems, type PlacedProblem } from './problems.ts';

const PAGE = 50;

export function SeverityIcon({ severity }: Pick<Problem, 'severity'>): ReactNode {
  const Icon = severity === 'error' ? CircleAlert : TriangleAlert;
  return <Icon className={`severity ${severity}`} role="img" aria-label={severity} aria-hidden={false} />;
}

export function ProblemList(): ReactNode {
  const list = useProblems((problems) => problems.list);
  const [shown, setShown] = useState(PAGE);
  const errors = list.filter(({ severity }) => severity === 'error').length;
  const tally = (severity: Problem['severity'], count: number): ReactNode =>
    count > 0 && (
      <span className="row muted">
        <SeverityIcon severity={severity} />
        {formatCount(count)}
      </span>
    );
  return (
    <section className="pane problems" aria-label="Problems">
      <div className="pane-header">
        <h2 className="grow">Problems</h2>
        {tally('error', errors)}
        {tally('warning', list.length - errors)}
        {list.length === 0 && (
          <span className="row muted">
            <CircleCheck className="severity none" />
            None
          </span>
        )}
      </div>
      <ul className="pane-body">
        {list.slice(0, shown).map((problem, index) => (
          <ProblemRow key={String(index)} problem={problem} />
        ))}
        {list.length > shown && (
          <li>
            <Button variant="quiet" onClick={() => setShown(shown + PAGE)}>
              Show more
            </Button>
          </li>
        )}
      </ul>
    </section>
  );
}

function ProblemRow({
  problem: { blueprintId, block, severity, message },
}: {
  problem: PlacedProblem;
}): ReactNode {
  const place = useCurrent(({ id, blueprints }) => {
    const blueprint = blueprints.get(blueprintId);
    const { title, type = '' } = blueprint?.blocks.get(block) ?? {};
    return `${title ?? library.get(type)?.title ?? type}${id === blueprintId ? '' : ` in ${blueprint?.name}`}`;
  });
  return (
    <li>
      <button type="button" className="problem" onClick={() => revealBlock(block, blueprintId)}>
        <SeverityIcon severity={severity} />
        <span>
          <b>{place}:</b> {message}
        </span>
      </button>
    </li>
  );
}
