import { Archive, ArchiveRestore, Trash2, UserRound } from 'lucide-react';
import { askForName } from '../history/author.tsx';
import type { Command } from '../ui/command.ts';
import { openDialog } from '../ui/dialogs.tsx';
import { loadPart } from '../values/load-part.ts';
import { chooseFiles } from './files.tsx';

export const workspaceCommands: readonly Command[] = [
  { title: 'Your name', icon: UserRound, run: askForName },
  {
    title: 'Bin',
    icon: Trash2,
    async run() {
      const bin = await loadPart(import('../bin/BinDialog.tsx'));
      if (bin) openDialog((close) => <bin.BinDialog onClose={close} />);
    },
  },
  {
    title: 'Export workspace',
    icon: Archive,
    run: async () => (await loadPart(import('../backup/actions.tsx')))?.downloadWorkspace(),
  },
  { title: 'Import workspace', icon: ArchiveRestore, run: chooseFiles },
];
