import type { ComponentType, ReactNode } from 'react';
import type { DataType } from '../../blueprint/pin-types.ts';
import { AnyEditor, PLAIN_EDITORS } from './AnyEditor.tsx';
import type { EditorProps } from './draft.ts';
import { FileEditor } from './FileEditor.tsx';
import { MutationsEditor } from './MutationsEditor.tsx';
import { QueryEditor } from './QueryEditor.tsx';

const EDITORS: Record<DataType, ComponentType<EditorProps>> = {
  ...PLAIN_EDITORS,
  file: FileEditor,
  query: QueryEditor,
  mutations: MutationsEditor,
  any: AnyEditor,
};

/** `initial` must be of the type: see `startingValue`. */
export function ValueEditor({ type, ...props }: EditorProps & { type: DataType }): ReactNode {
  const Editor = EDITORS[type];
  return <Editor {...props} />;
}
