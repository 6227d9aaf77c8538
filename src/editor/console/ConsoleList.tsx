import { useVirtualizer } from '@tanstack/react-virtual';
import { useCallback, useEffect, useRef, useState, type ReactNode } from 'react';
import { useFirstLaterEntry } from '../debugger/later-lines.ts';
import type { Recording } from '../simulation/recording.ts';
import { ConsoleRow } from './ConsoleRow.tsx';
import type { Entry } from './entries.ts';
import { useTranscript } from './transcript.ts';

const LINE_HEIGHT = 25;

export function ConsoleList({
  recording,
  entries,
}: {
  recording: Recording;
  entries: readonly Entry[];
}): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  /** It follows new lines until the user scrolls up or expands one. */
  const isFollowing = useRef(true);
  const lastTop = useRef(0);
  const [open, setOpen] = useState<ReadonlySet<Entry['key']>>(new Set());
  // oxlint-disable-next-line react/incompatible-library -- nothing of it is passed to a memoised component
  const list = useVirtualizer({
    count: entries.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => entries[index]!.key, [entries]),
    estimateSize: () => LINE_HEIGHT,
    overscan: 6,
    useFlushSync: false,
  });
  const height = list.getTotalSize();
  const roomHeight = list.scrollRect?.height;
  useEffect(() => {
    if (isFollowing.current) scroller.current!.scrollTop = height;
  }, [height, roomHeight]);

  const firstLater = useFirstLaterEntry(entries);
  useEffect(() => {
    if (firstLater === undefined) return;
    isFollowing.current = false;
    list.scrollToIndex(Math.max(0, firstLater - 1));
    return () => void (isFollowing.current = true);
  }, [list, firstLater]);

  // What is typed in is answered at the end, wherever the list was.
  useEffect(() => useTranscript.subscribe(() => (isFollowing.current = true)), []);

  const toggle = (key: Entry['key']): void => {
    const changed = new Set(open);
    if (!changed.delete(key)) changed.add(key);
    isFollowing.current = false;
    setOpen(changed);
  };
  return (
    <div
      ref={scroller}
      className="pane-body console-list"
      role="group"
      aria-label="Lines"
      tabIndex={0}
      onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
        if (scrollHeight - scrollTop - clientHeight < 2) isFollowing.current = true;
        else if (scrollTop < lastTop.current) isFollowing.current = false;
        lastTop.current = scrollTop;
      }}
    >
      <ul style={{ height }}>
        {list.getVirtualItems().map(({ key, index, start }) => {
          const entry = entries[index]!;
          return (
            <li key={key} ref={list.measureElement} data-index={index} style={{ top: start }}>
              <ConsoleRow
                recording={recording}
                entry={entry}
                isLater={firstLater !== undefined && index >= firstLater && !entry.sign}
                isOpen={open.has(entry.key)}
                onToggle={() => toggle(entry.key)}
              />
            </li>
          );
        })}
      </ul>
    </div>
  );
}
