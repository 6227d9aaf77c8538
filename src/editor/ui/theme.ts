import { create } from 'zustand';
import { PIN_TYPES, type PinType } from '../../blueprint/pin-types.ts';
import { usePreferences } from '../workspace/preferences.ts';

const systemIsDark = matchMedia('(prefers-color-scheme: dark)');

/** The theme in force, for what cannot be styled with CSS. */
export const useTheme = create<'light' | 'dark'>(() => 'light');

function applyTheme(): void {
  const { theme } = usePreferences.getState();
  const inForce = theme === 'system' ? (systemIsDark.matches ? 'dark' : 'light') : theme;
  document.documentElement.dataset.theme = inForce;
  useTheme.setState(inForce, true);
}
applyTheme();
systemIsDark.addEventListener('change', applyTheme);
usePreferences.subscribe(applyTheme);

/** A CSS colour for pins, wires and text of a hue, readable in both themes. */
export function inkColour(hue: number): string {
  return `light-dark(oklch(0.5 0.15 ${hue}), oklch(0.79 0.14 ${hue}))`;
}

export function pinColour(type: PinType): string {
  const { hue } = PIN_TYPES[type];
  return hue === null ? `var(${type === 'flow' ? '--flow' : '--muted'})` : inkColour(hue);
}
