import type { Json } from '../../blueprint/json.ts';
import { InputError, parseJson, stringifyJson } from '../../blueprint/parse-json.ts';
import type { Pin } from '../../engine/pins.ts';

const LONGEST_INLINE = 500;
const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** Whether a value can be typed on one line. Anything else is edited in a dialog. */
export function isTypedInline({ type }: Pin, value: Json | undefined): boolean {
  if (type !== 'value' && type !== 'number' && type !== 'any') return false;
  if (typeof value === 'string') return value.length <= LONGEST_INLINE && !/[\r\n]/.test(value);
  return typeof value !== 'object' || value === null;
}

/** Text in an `any` field is JSON when it reads as JSON, and otherwise itself. */
export function readAny(text: string): Json {
  try {
    return parseJson(text);
  } catch (error) {
    if (error instanceof InputError) return text;
    throw error;
  }
}

export function fieldText({ type }: Pin, value: Json | undefined): string {
  if (value === undefined) return '';
  const needsQuotes =
    type === 'any' && typeof value === 'string' && (value === '' || readAny(value) !== value);
  return typeof value === 'string' && !needsQuotes ? value : stringifyJson(value);
}

/** An undefined value leaves the pin to its default. */
export function readField(pin: Pin, text: string): { value: Json | undefined } | { fault: string } {
  if (pin.type === 'value') return { value: text === '' && pin.default !== undefined ? undefined : text };
  if (text.trim() === '' && (pin.type === 'number' || text === '')) return { value: undefined };
  if (pin.type === 'any') return { value: readAny(text) };
  const value = Number(text);
  if (!DECIMAL.test(text.trim()))
    return { fault: `"${text}" is not a number. Write it like 1250.5, without separators.` };
  const losesDigits = /^[+-]?\d+$/.test(text.trim()) && !Number.isSafeInteger(value);
  return losesDigits || !Number.isFinite(value)
    ? { fault: `${text} has more digits than a number can hold.` }
    : { value };
}
