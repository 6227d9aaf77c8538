import { useEffect, useRef, useState } from 'react';

/**
 * The worker's answer to a question, which must keep its identity for as long as it is the same one. The last answer
 * stays until the next comes. One is asked at a time, so that a dragged slider leaves no backlog.
 */
export function useAnswer<T>(question: () => Promise<T | undefined>): T | undefined {
  const [answer, setAnswer] = useState<T>();
  const lastAsked = useRef(Promise.resolve());
  useEffect(() => {
    let isWanted = true;
    lastAsked.current = lastAsked.current.then(async () => {
      if (isWanted) setAnswer(await question());
    });
    return () => void (isWanted = false);
  }, [question]);
  return answer;
}
