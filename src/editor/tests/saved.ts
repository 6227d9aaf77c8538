import type { BlueprintFile, SavedTest } from '../../blueprint/companions.ts';
import { defineAttachment, sampleData } from '../workspace/attachments.ts';

export const savedTests = defineAttachment<readonly SavedTest[]>('tests', []);

export type Companions = Omit<BlueprintFile, 'blueprint'>;

export async function companionsOf(id: string): Promise<Companions> {
  return { tests: await savedTests.get(id), samples: await sampleData.get(id) };
}

export async function storeCompanions(id: string, { tests, samples }: Companions): Promise<void> {
  await Promise.all([
    tests.length > 0 && savedTests.update(id, () => tests),
    Object.keys(samples).length > 0 && sampleData.update(id, () => samples),
  ]);
}
