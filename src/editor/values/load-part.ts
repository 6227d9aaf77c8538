import { toast } from 'sonner';

/** Awaits an `import()`. When it fails, as it does offline, it says so and gives undefined. */
export async function loadPart<T>(loading: Promise<T>): Promise<T | undefined> {
  try {
    return await loading;
  } catch {
    toast.error('A part of the editor could not be loaded', {
      description: 'Check your connection, then reload the page.',
    });
    return undefined;
  }
}
