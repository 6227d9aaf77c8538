/** A version 4 UUID from the given randomness, so that a seed repeats it. */
export function uuid(source: { random(): number }): string {
  const hex = (digits: number): string =>
    Math.floor(source.random() * 16 ** digits)
      .toString(16)
      .padStart(digits, '0');
  const variant = (8 + Math.floor(source.random() * 4)).toString(16);
  return [hex(8), hex(4), `4${hex(3)}`, variant + hex(3), hex(12)].join('-');
}
