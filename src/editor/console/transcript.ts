// What has been typed into the console, and what it answered.
import { create } from 'zustand';
import type { Outcome } from '../../simulator/messages.ts';
import type { Recording } from '../simulation/recording.ts';
import type { Entry } from './entries.ts';

export interface Transcript {
  /** The recording's that it belongs to. */
  readonly id?: number;
  /** Each with the number of lines that had been logged before it. */
  readonly entries: readonly { readonly entry: Entry; readonly afterLines: number }[];
  /** The outcome whose lines are among the entries, so that what was typed after it comes after it. */
  readonly ended?: Outcome;
}

const BLANK: Transcript = { entries: [] };
export const useTranscript = create<Transcript>(() => BLANK);

export function transcriptOf(transcript: Transcript, recording: Recording | undefined): Transcript {
  return transcript.id === recording?.id ? transcript : BLANK;
}

export function write(recording: Recording, added: readonly Omit<Entry, 'key'>[], ended?: Outcome): void {
  const known = transcriptOf(useTranscript.getState(), recording);
  const entries = added.map((entry, i) => ({
    entry: { ...entry, key: `typed ${known.entries.length + i}` as const },
    afterLines: recording.lines.length,
  }));
  useTranscript.setState({
    id: recording.id,
    entries: [...known.entries, ...entries],
    ended: ended ?? known.ended,
  });
}

export function interleave(lines: readonly Entry[], { entries }: Transcript): Entry[] {
  let taken = 0;
  const merged = entries.flatMap(({ entry, afterLines }) => [
    ...lines.slice(taken, (taken = afterLines)),
    entry,
  ]);
  return [...merged, ...lines.slice(taken)];
}
