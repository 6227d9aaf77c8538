import { Suspense, type ReactNode } from 'react';
import { create } from 'zustand';

const useDialogs = create<{ open: readonly { key: number; content: ReactNode }[] }>(() => ({ open: [] }));
let opened = 0;

/** Shows a dialog or popup above any that are open, from anywhere. */
export function openDialog(render: (close: () => void) => ReactNode): void {
  const key = opened++;
  const close = (): void =>
    useDialogs.setState(({ open }) => ({ open: open.filter((dialog) => dialog.key !== key) }));
  useDialogs.setState(({ open }) => ({ open: [...open, { key, content: render(close) }] }));
}

export function isDialogOpen(): boolean {
  return useDialogs.getState().open.length > 0;
}

export function Dialogs(): ReactNode {
  return useDialogs(({ open }) => open).map(({ key, content }) => <Suspense key={key}>{content}</Suspense>);
}
