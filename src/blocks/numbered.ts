/** `then_1`, `then_2` and so on. Counts round down, and a negative one is 0. */
export function numbered(prefix: string, count: number): string[] {
  return Array.from({ length: count }, (_, i) => `${prefix}_${i + 1}`);
}
