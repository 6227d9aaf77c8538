import { useCallback, useEffect, useLayoutEffect, useRef, useState } from 'react';

export const ROW_HEIGHT = 24;
/** Browsers cap an element's height, Firefox at about 17 million pixels, and get imprecise well before. */
const TALLEST = 4_000_000;
const OVERSCAN = 6;

/**
 * Which of any number of equal rows are in view. It keeps nothing for each row. When they are taller than an
 * element can be, the scroll bar is scaled, and the wheel and keys still move by true distances.
 */
export function useRowWindow(count: number) {
  const scroller = useRef<HTMLDivElement>(null);
  const [height, setHeight] = useState(0);
  const [wantedTop, setTop] = useState(0);
  const contentHeight = Math.min(count * ROW_HEIGHT, TALLEST);
  const lowestTop = Math.max(0, count * ROW_HEIGHT - height);
  const scale = count * ROW_HEIGHT > TALLEST ? lowestTop / (TALLEST - height) : 1;
  const top = Math.min(wantedTop, lowestTop);
  /** Where the scroll bar was last put or seen, which tells the user's scrolling from ours. */
  const barAt = useRef(0);

  useLayoutEffect(() => {
    const element = scroller.current!;
    const observer = new ResizeObserver(() => setHeight(element.clientHeight));
    setHeight(element.clientHeight);
    observer.observe(element);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    if (Math.abs(top / scale - barAt.current) < 1) return;
    scroller.current!.scrollTop = top / scale;
    barAt.current = scroller.current!.scrollTop;
  }, [top, scale]);

  useEffect(() => {
    if (scale === 1) return;
    const element = scroller.current!;
    const onWheel = (event: WheelEvent): void => {
      if (event.ctrlKey) return;
      event.preventDefault();
      const distance = event.deltaY * [1, ROW_HEIGHT, height][event.deltaMode]!;
      setTop((before) => Math.max(0, Math.min(before, lowestTop) + distance));
    };
    element.addEventListener('wheel', onWheel, { passive: false });
    return () => element.removeEventListener('wheel', onWheel);
  }, [scale, height, lowestTop]);

  const onScroll = (): void => {
    const { scrollTop } = scroller.current!;
    if (scrollTop === barAt.current) return;
    barAt.current = scrollTop;
    setTop(scrollTop >= contentHeight - height - 1 ? lowestTop : scrollTop * scale);
  };

  const showRow = useCallback((row: number): void => {
    const rowTop = row * ROW_HEIGHT;
    const { clientHeight } = scroller.current!;
    setTop((before) => Math.min(rowTop, Math.max(before, rowTop + ROW_HEIGHT - clientHeight)));
  }, []);

  const showAtTop = useCallback((row: number): void => setTop(row * ROW_HEIGHT), []);

  const first = Math.max(0, Math.floor(top / ROW_HEIGHT) - OVERSCAN);
  return {
    scroller,
    onScroll,
    showRow,
    showAtTop,
    contentHeight,
    first,
    end: Math.min(count, Math.ceil((top + height) / ROW_HEIGHT) + OVERSCAN),
    /** Where the first mounted row goes in the scrolled content. */
    shift: top / scale + first * ROW_HEIGHT - top,
    rowsPerPage: Math.max(1, Math.floor(height / ROW_HEIGHT) - 1),
    height,
  };
}
