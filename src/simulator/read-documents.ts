import type { Storages } from '../blueprint/companions.ts';
import { describeValue, isArray, isObject, type Json, type JsonObject } from '../blueprint/json.ts';
import { InputError, parseJson, placeOfPath } from '../blueprint/parse-json.ts';

/** Documents with no storage of their own, or by storage. */
export type FoundDocuments = { readonly documents: readonly JsonObject[] } | { readonly storages: Storages };

/** Reads an array of documents, an object of such arrays, one document, or one to a line. Throws an `InputError`. */
export function readDocuments(text: string): FoundDocuments {
  const lines = readLines(text);
  if (lines) return { documents: lines };
  const value = parseJson(text, { handWritten: true });
  const refuse = (reason: string, path: (string | number)[]): never => {
    throw new InputError(reason, placeOfPath(text, path));
  };
  const documentsAt = (found: Json, path: string[]): JsonObject[] => {
    if (!isArray(found))
      return refuse(`expected an array of documents, and found ${describeValue(found)}.`, path);
    return found.map((item, index) =>
      isObject(item)
        ? item
        : refuse(`a document is an object, and this is ${describeValue(item)}.`, [...path, index]),
    );
  };
  if (!isObject(value)) return { documents: documentsAt(value, []) };
  const fields = Object.entries(value);
  const holdsStorages =
    fields.every(([, field]) => isArray(field)) ||
    fields.some(([, field]) => isArray(field) && isObject(field[0]));
  if (!holdsStorages) return { documents: [value] };
  if (Object.hasOwn(value, '')) refuse('a storage needs a name.', ['']);
  return { storages: Object.fromEntries(fields.map(([name, field]) => [name, documentsAt(field, [name])])) };
}

/** JSON Lines, as databases export it: told by a whole object on the first line, and another that starts on the next. */
function readLines(text: string): JsonObject[] | undefined {
  if (!/^\s*\{[^\r\n]*\}[ \t]*[\r\n]\s*\{/.test(text)) return undefined;
  return text.split(/\r\n?|\n/).flatMap((line, index) => {
    if (line.trim() === '') return [];
    try {
      const value = parseJson(line);
      if (isObject(value)) return [value];
      throw new InputError(`a document is an object, and this is ${describeValue(value)}.`);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw new InputError(error.reason, { line: index + 1, column: error.place?.column ?? 1 });
    }
  });
}
