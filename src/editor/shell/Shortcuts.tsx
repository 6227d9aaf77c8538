import type { ReactNode } from 'react';
import { keysLabel, type Command } from '../ui/command.ts';
import { Dialog } from '../ui/Dialog.tsx';

const GESTURES: readonly (readonly [string, string])[] = [
  ['Pan', 'Drag the canvas'],
  ['Zoom', 'Wheel'],
  ['Box selection', 'Shift+drag'],
  ['Add to the selection', 'Mod+click'],
  ['Draw a wire', 'Drag from a pin'],
  ["Make a pin's usual block", 'Right-drag from it'],
  ['Disconnect a pin', 'Alt+click'],
  ["Move a wire's end", 'Drag the wire'],
  ['Move without snapping', 'Alt+drag'],
  ['Move the selection, or the view', '← ↑ → ↓'],
  ['Next block, pin or field', 'Tab'],
  ['Wire the focused pin', 'Enter'],
  ['Menu of the selection', 'Shift+F10'],
];

export function Shortcuts({
  commands,
  onClose,
}: {
  commands: readonly Command[];
  onClose: () => void;
}): ReactNode {
  const rows = [
    ...commands.flatMap(({ title, keys }) => (keys ? [[title, keys[0]!] as const] : [])),
    ...GESTURES,
  ];
  return (
    <Dialog title="Keyboard shortcuts" width={900} onClose={onClose}>
      <dl className="shortcuts" tabIndex={0}>
        {rows.map(([title, keys]) => (
          <div key={title} className="row">
            <dt className="grow clip">{title}</dt>
            <dd>
              <kbd>{keysLabel(keys)}</kbd>
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
