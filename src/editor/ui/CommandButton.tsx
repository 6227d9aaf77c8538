import type { ReactNode } from 'react';
import { IconButton } from './Button.tsx';
import { isEnabled, shortcutOf, type Command } from './command.ts';

/** It does not subscribe to anything: its parent renders again when the command may have changed. */
export function CommandButton({
  command,
  label = command.title,
}: {
  command: Command;
  label?: string;
}): ReactNode {
  return (
    <IconButton
      icon={command.icon!}
      label={label}
      keys={shortcutOf(command)}
      disabled={!isEnabled(command)}
      onClick={() => command.run()}
    />
  );
}
