import { decodeFile } from '../../blueprint/file.ts';

/** `File.text` would garble another encoding without a word. This refuses it. */
export async function textOf(file: Blob): Promise<string> {
  return decodeFile(new Uint8Array(await file.arrayBuffer()));
}
