import { defineAttachment } from '../workspace/attachments.ts';

/** Where a blueprint's simulated clock starts, as ISO text. Blank is the real time. */
export const clockStart = defineAttachment<string>('clock settings', '');

export function startTime(start: string): number {
  return start === '' ? Date.now() : Date.parse(start);
}
