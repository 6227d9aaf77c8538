import fc from 'fast-check';
import { expect, it } from 'vitest';
import { pin } from '../../engine/pins.ts';
import { fieldText, readField } from './field-text.ts';

const [any, number, text] = (['any', 'number', 'value'] as const).map((type) => pin('p', type));

it.each([
  [any, '5', 5],
  [any, '"5"', '5'],
  [any, '007', '007'],
  [any, 'true', true],
  [any, 'hello there', 'hello there'],
  [any, '12345678901234567890', '12345678901234567890'],
  [any, '', undefined],
  [number, ' -1.5 ', -1.5],
  [number, '.5', 0.5],
  [number, '', undefined],
  [text, '5', '5'],
  [text, '', ''],
])('reads %j typed as %j', (declared, typed, value) => {
  expect(readField(declared, typed)).toEqual({ value });
});

it.each(['1,5', '1 000', '0x10', 'Infinity', '1e999', '9007199254740993'])(
  'refuses %j as a number',
  (typed) => {
    expect(readField(number, typed)).toEqual({ fault: expect.stringContaining(typed) });
  },
);

it('shows any value as text that reads back as that value', () => {
  const scalar = fc.oneof(
    fc.string(),
    fc.integer(),
    fc.boolean(),
    fc.constant(null),
    fc.json({ maxDepth: 1 }),
  );
  fc.assert(
    fc.property(scalar, (value) => void expect(readField(any, fieldText(any, value))).toEqual({ value })),
    { seed: 1 },
  );
});
