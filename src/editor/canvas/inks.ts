const resolved = new Map<string, string>();

/** A CSS colour as the 2D canvas needs it, with variables and `light-dark()` worked out for the theme. */
export function ink(css: string): string {
  const key = document.documentElement.dataset.theme + css;
  if (!resolved.has(key)) {
    const probe = document.body.appendChild(document.createElement('i'));
    probe.style.color = css;
    resolved.set(key, getComputedStyle(probe).color);
    probe.remove();
  }
  return resolved.get(key)!;
}

export const MARK_COLOURS = {
  ran: 'var(--good)',
  current: 'var(--accent)',
  failed: 'var(--danger)',
  added: 'var(--good)',
  removed: 'var(--danger)',
  changed: 'var(--warning)',
} as const;
