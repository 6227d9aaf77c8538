import type { Kept } from './retention.ts';

export const FIRST_CAPACITY = 256;

/** A longer copy. Memory that is never written costs nothing, so it grows in large strides and is seldom copied. */
export function grown<T extends Int32Array | Float32Array | Float64Array>(column: T): T {
  const longer = new (column.constructor as new (length: number) => T)(column.length * 4);
  longer.set(column);
  return longer;
}

const TRUE = -1;
const FALSE = -2;
const ABSENT = -3;

/** A list of values that keeps numbers and conditions off the heap, where the garbage collector would walk them. */
export class ValueColumn {
  length = 0;
  /** No pin carries NaN, so it marks a value that is no number. */
  private numbers = new Float64Array(FIRST_CAPACITY);
  /** For such a value, one of the codes above or a place in `references`. */
  private codes = new Int32Array(FIRST_CAPACITY);
  private references: Kept[] = [];

  pushNumber(value: number): void {
    if (this.length === this.numbers.length) this.grow();
    this.numbers[this.length++] = value;
  }

  push(value: Kept | undefined): void {
    this.pushNumber(NaN);
    this.set(this.length - 1, value);
  }

  set(index: number, value: Kept | undefined): void {
    this.numbers[index] = typeof value === 'number' ? value : NaN;
    if (value === undefined) this.codes[index] = ABSENT;
    else if (typeof value === 'boolean') this.codes[index] = value ? TRUE : FALSE;
    else if (typeof value !== 'number') this.codes[index] = this.references.push(value) - 1;
  }

  get(index: number): Kept | undefined {
    if (!Number.isNaN(this.numbers[index])) return this.numbers[index];
    const code = this.codes[index]!;
    if (code >= 0) return this.references[code];
    return code === ABSENT ? undefined : code === TRUE;
  }

  clear(): void {
    this.length = 0;
    if (this.references.length > 0) this.references = [];
  }

  private grow(): void {
    this.codes = grown(this.codes);
    this.numbers = grown(this.numbers);
  }
}
