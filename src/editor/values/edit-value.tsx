import type { Json } from '../../blueprint/json.ts';
import { openDialog } from '../ui/dialogs.tsx';
import type { ValueToEdit } from './EditValueDialog.tsx';
import { loadPart } from './load-part.ts';

/** Opens the editor of a pin type in a dialog. Gives undefined when it is cancelled. */
export async function editValue(request: ValueToEdit): Promise<Json | undefined> {
  const part = await loadPart(import('./EditValueDialog.tsx'));
  if (!part) return undefined;
  return new Promise((resolve) =>
    openDialog((close) => (
      <part.EditValueDialog
        {...request}
        onSave={resolve}
        onClose={() => {
          close();
          resolve(undefined);
        }}
      />
    )),
  );
}
