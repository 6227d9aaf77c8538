export const BACKUP_SUFFIX = '.workspace.jsonl';

/** Tells a workspace's file from a blueprint's without reading it all, also when it has been renamed. */
export async function isBackup(file: File): Promise<boolean> {
  return (
    file.name.endsWith('.jsonl') || /^\s*\{\s*"cyanotypeWorkspace"/.test(await file.slice(0, 100).text())
  );
}
