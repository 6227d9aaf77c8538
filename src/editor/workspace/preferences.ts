import { create } from 'zustand';
import { persist } from 'zustand/middleware';

export interface Preferences {
  readonly theme: 'system' | 'light' | 'dark';
  /** The name that this browser's edits are logged under. */
  readonly author: string;
  readonly lastOpened: string;
  readonly showSidebar: boolean;
  readonly showTrace: boolean;
  readonly showConsole: boolean;
  readonly showMinimap: boolean;
  readonly snapToGrid: boolean;
}

export const usePreferences = create<Preferences>()(
  persist(
    (): Preferences => ({
      theme: 'system',
      author: 'You',
      lastOpened: '',
      showSidebar: true,
      showTrace: true,
      showConsole: true,
      showMinimap: true,
      snapToGrid: true,
    }),
    { name: 'cyanotype.preferences', version: 1 },
  ),
);
