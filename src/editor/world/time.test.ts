import { expect, test } from 'vitest';
import { shortDate } from './time.ts';

test('a date on a card keeps its time, and its year when that is another', () => {
  const now = new Date(2030, 5, 1).getTime();
  const previewOf = (year: number) => JSON.stringify(new Date(year, 2, 1, 9, 5, 7));
  expect(shortDate(previewOf(2030), now)).toBe('Mar 1 09:05:07');
  expect(shortDate(previewOf(2029), now)).toBe('2029-03-01 09:05');
  expect(shortDate('"2030-03-01"', now)).toBeUndefined();
});
