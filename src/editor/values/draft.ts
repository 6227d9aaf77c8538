import type { Json } from '../../blueprint/json.ts';
import { PIN_TYPES, type DataType } from '../../blueprint/pin-types.ts';

/** What an editor holds: a value, or undefined while it shows why what is typed is none. */
export type Draft = Json | undefined;

/** An editor starts from `initial` and keeps its own state, since half-typed text is not a value. */
export interface EditorProps {
  label: string;
  initial: Json;
  /** It has a dialog to itself. */
  roomy?: boolean;
  onChange: (draft: Draft) => void;
}

const BLANKS: Record<DataType, () => Json> = {
  value: () => '',
  number: () => 0,
  condition: () => false,
  object: () => ({}),
  array: () => [],
  date: () => new Date(Math.floor(Date.now() / 60_000) * 60_000).toISOString(),
  file: () => null,
  query: () => ({ mode: 'all', queries: [] }),
  mutations: () => [],
  any: () => null,
};

/** The value if it is of the type, and otherwise the type's plainest. */
export function startingValue(type: DataType, value?: Json): Json {
  return (value === undefined ? undefined : PIN_TYPES[type].spell(value)) ?? BLANKS[type]();
}
