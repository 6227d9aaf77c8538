import { useMemo, type ReactNode } from 'react';
import { groupBy } from '../ui/group-by.ts';
import { Switch } from '../ui/Switch.tsx';
import { useWorkspace } from '../workspace/current.ts';
import { formatCount } from '../../blueprint/limits.ts';
import { blockName, KINDS } from './describe.ts';
import type { Filter } from './filter.ts';
import type { Reading } from './use-timeline.ts';

interface FiltersProps {
  blueprintId: string;
  reading: Reading;
  filter: Filter;
  /** The pane is one block's, so there is no block to choose. */
  isScoped: boolean;
  count: number;
  onChange: (fields: Partial<Filter>) => void;
  onEnterList: () => void;
}

export function Filters({
  blueprintId,
  reading,
  filter,
  isScoped,
  count,
  onChange,
  onEnterList,
}: FiltersProps): ReactNode {
  return (
    <div className="history-filters stack">
      <input
        className="input"
        aria-label="Search the log"
        placeholder="Search"
        value={filter.query}
        onChange={({ target }) => onChange({ query: target.value })}
        onKeyDown={({ key }) => key === 'ArrowDown' && onEnterList()}
      />
      <div className="row">
        <select
          className="input grow"
          aria-label="Person"
          value={filter.author}
          onChange={({ target }) => onChange({ author: target.value })}
        >
          <option value="">Anyone</option>
          {[...reading.timeline.authors].sort().map((author) => (
            <option key={author}>{author}</option>
          ))}
        </select>
        <select
          className="input grow"
          aria-label="Kind"
          value={filter.kind}
          onChange={({ target }) => onChange({ kind: target.value as Filter['kind'] })}
        >
          <option value="">Any kind</option>
          {Object.entries({ ...KINDS, named: 'Named points' }).map(([kind, label]) => (
            <option key={kind} value={kind}>
              {label}
            </option>
          ))}
        </select>
        {!isScoped && (
          <select
            className="input grow"
            aria-label="Block"
            value={filter.block ?? ''}
            onChange={({ target }) => onChange({ block: target.value || undefined })}
          >
            <option value="">Any block</option>
            <BlockOptions blueprintId={blueprintId} reading={reading} />
          </select>
        )}
      </div>
      <div className="row muted">
        <label className="row">
          <Switch checked={filter.hidesMoves} onCheckedChange={(hidesMoves) => onChange({ hidesMoves })} />
          Hide moves
        </label>
        <span className="grow" />
        <span role="status">
          {formatCount(count)} {count === 1 ? 'entry' : 'entries'}
        </span>
      </div>
    </div>
  );
}

function BlockOptions({ blueprintId, reading }: Pick<FiltersProps, 'blueprintId' | 'reading'>): ReactNode {
  const present = useWorkspace(({ blueprints }) => blueprints.get(blueprintId)?.blocks);
  return useMemo(() => {
    const byName = groupBy(reading.timeline.blocks.values(), blockName);
    const options = [...byName.keys()].sort(new Intl.Collator().compare).flatMap((name) => {
      const alike = byName.get(name)!;
      return alike.map(({ id }) => ({ id, label: alike.length > 1 ? `${name} (${id})` : name }));
    });
    const groups = groupBy(options, ({ id }) => (present?.has(id) ? 'In the blueprint' : 'Deleted'));
    return (['In the blueprint', 'Deleted'] as const).map(
      (group) =>
        groups.has(group) && (
          <optgroup key={group} label={group}>
            {groups.get(group)!.map(({ id, label }) => (
              <option key={id} value={id}>
                {label}
              </option>
            ))}
          </optgroup>
        ),
    );
  }, [reading, present]);
}
