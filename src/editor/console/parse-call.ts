export interface CallArgument {
  /** There is none when it is given by its place. */
  readonly name?: string;
  /** JSON, or an expression. */
  readonly text: string;
}

const CALL = /^([\w.-]+)\s*\((.*)\)$/s;
const NAMED = /^([\w-]+)\s*:(.*)$/s;
/** Text in quotes is one token, so that the commas and brackets in it do not count. */
const TOKEN = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|./gs;

/** Takes apart `greet("Ada", times: count + 1)`. Gives undefined for what is no call. */
export function parseCall(text: string): { name: string; arguments: CallArgument[] } | undefined {
  const [, name, list = ''] = CALL.exec(text.trim()) ?? [];
  if (name === undefined || name === 'not') return undefined;
  const parts = [''];
  let depth = 0;
  for (const [token] of list.matchAll(TOKEN)) {
    if ('([{'.includes(token)) depth++;
    else if (')]}'.includes(token) && --depth < 0) return undefined;
    if (token === ',' && depth === 0) parts.push('');
    else parts[parts.length - 1] += token;
  }
  if (parts.at(-1)!.trim() === '') parts.pop();
  return {
    name,
    arguments: parts.map((part) => {
      const [, pin, value = part] = NAMED.exec(part.trim()) ?? [];
      return { name: pin, text: value.trim() };
    }),
  };
}
