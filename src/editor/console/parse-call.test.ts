import { expect, test } from 'vitest';
import { parseCall } from './parse-call.ts';

test('splits arguments at the commas outside quotes and brackets', () => {
  expect(parseCall('shop.total("a, (b", [1, 2], order: {"a": 1, "b": 2}, n + 1,)')).toEqual({
    name: 'shop.total',
    arguments: [
      { text: '"a, (b"' },
      { text: '[1, 2]' },
      { name: 'order', text: '{"a": 1, "b": 2}' },
      { text: 'n + 1' },
    ],
  });
  expect(parseCall(' main( ) ')).toEqual({ name: 'main', arguments: [] });
});

test.each(['total', '(a + b)', 'not (a)', 'f(1) + g(2)', 'f(1'])('%s is no call', (text) => {
  expect(parseCall(text)).toBeUndefined();
});
