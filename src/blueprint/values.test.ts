import { expect, test } from 'vitest';
import { formatInstant, parseInstant } from './dates.ts';
import { previewValue } from './preview.ts';

test.for([
  ['2027-01-31', '2027-01-31T00:00:00.000Z'],
  ['2027-01-31 09:30', '2027-01-31T09:30:00.000Z'],
  ['2027-01-31T09:30:15,123456-0130', '2027-01-31T11:00:15.123Z'],
  ['2028-02-29T00:00+01', '2028-02-28T23:00:00.000Z'],
])('%s is the instant %s', ([text, spelled]) => {
  expect(formatInstant(parseInstant(text!)!)).toBe(spelled);
});

test.for(['2027-02-29', '2027-13-01', '2027-01-01T25:00', '01/02/2027', '2027', ''])(
  '%j is no date',
  (text) => {
    expect(parseInstant(text)).toBeUndefined();
  },
);

test('a preview is whole when it fits, and bounded when it does not', () => {
  expect(previewValue({ a: [1, 'x', null], 'b c': true })).toBe('{a: [1, "x", null], "b c": true}');
  expect(previewValue('x'.repeat(20_000_000), 8)).toBe('"xxxxxx…');
  expect(
    previewValue(
      Array.from({ length: 200_000 }, (_, i) => i),
      8,
    ),
  ).toBe('[0, 1, …');
});
