import type { Work } from '../measure.ts';

/** One way to do each workload. Setting up is not timed, and an engine leaves out what it cannot do. */
export interface Engine {
  /** `length` steps in a row, each adding 1. */
  chain(length: number): Work | Promise<Work>;
  /** For each index: if index × 7 mod 10 is under 5, add the index to a total. */
  loop(): Work | Promise<Work>;
  /** Layers of sums. Each reads two neighbours of the layer before, and the first adds 1 and 1. */
  lattice?(): Work | Promise<Work>;
  /** From the parsed JSON of a chain to something ready to run. */
  prepare?(length: number): Work | Promise<Work>;
}

export const PASSES = 100_000;
export const LOOP_TOTAL = Array.from({ length: PASSES }, (_, index) => index)
  .filter((index) => (index * 7) % 10 < 5)
  .reduce((total, index) => total + index);

export const WIDTH = 10;
export const LAYERS = 100;
export const LATTICE_CORNER = 2 ** LAYERS;

/** The cells of the lattice, by number, with the two that each reads. */
export const CELLS = Array.from({ length: WIDTH * LAYERS }, (_, cell) => {
  const layerBefore = cell - (cell % WIDTH) - WIDTH;
  return cell < WIDTH ? [] : [cell - WIDTH, layerBefore + ((cell + 1) % WIDTH)];
});
export const LAST_LAYER = Array.from({ length: WIDTH }, (_, i) => CELLS.length - WIDTH + i);
