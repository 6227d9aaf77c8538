import { useEffect, useState } from 'react';
import type { Recording } from '../simulation/recording.ts';
import { useSimulation } from '../simulation/state.ts';

const TYPING_PAUSE_MS = 120;

/**
 * Asks the worker for what matches a text, and again when the run ends or `growth` changes.
 * The last answer stays on show meanwhile. `search` must be the same function each time.
 */
export function useSearch<T>(
  text: string,
  search: (recording: Recording, text: string) => Promise<T | undefined>,
  growth = 0,
): { found: T | undefined; isSearching: boolean } {
  const recording = useSimulation((state) => state.recording);
  const status = useSimulation((state) => state.status);
  const [answer, setAnswer] = useState<{ recording: Recording; text: string; found: T | undefined }>();
  useEffect(() => {
    if (!recording || text === '') return;
    let isWanted = true;
    const timer = setTimeout(async () => {
      const found = await search(recording, text);
      if (isWanted) setAnswer({ recording, text, found });
    }, TYPING_PAUSE_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [recording, text, search, status, growth]);
  if (!recording || text === '') return { found: undefined, isSearching: false };
  const isOfThisRun = answer?.recording === recording;
  return { found: isOfThisRun ? answer.found : undefined, isSearching: !isOfThisRun || answer.text !== text };
}
