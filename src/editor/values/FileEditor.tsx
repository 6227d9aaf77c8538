import { X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { FileValue } from '../../blueprint/pin-types.ts';
import { counted } from '../../blueprint/words.ts';
import { IconButton } from '../ui/Button.tsx';
import type { EditorProps } from './draft.ts';
import { PickFile } from './PickFile.tsx';

function readFile(file: File): Promise<FileValue> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onerror = () => reject(reader.error);
    reader.onload = () => {
      const address = reader.result as string;
      const comma = address.indexOf(',');
      const base64 = comma < 0 ? '' : address.slice(comma + 1);
      resolve({ name: file.name, type: file.type || 'application/octet-stream', base64 });
    };
    reader.readAsDataURL(file);
  });
}

function byteCount(base64: string): number {
  const padding = base64.endsWith('==') ? 2 : Number(base64.endsWith('='));
  return Math.floor(((base64.length - padding) * 3) / 4);
}

export function FileEditor({ label, initial, onChange }: EditorProps): ReactNode {
  const [file, setFile] = useState(initial as FileValue | null);
  const change = (changed: FileValue | null): void => {
    setFile(changed);
    onChange(changed);
  };
  return (
    <div className="row file-editor" role="group" aria-label={label}>
      <PickFile onPick={async (picked) => change(await readFile(picked))}>Choose a file</PickFile>
      {file ? (
        <>
          <span className="clip">{file.name}</span>
          <span className="muted clip">
            {file.type}, {counted(byteCount(file.base64), 'byte')}
          </span>
          <IconButton icon={X} label="Remove the file" onClick={() => change(null)} />
        </>
      ) : (
        <span className="muted">None chosen</span>
      )}
    </div>
  );
}
