export function newSeed(): number {
  return Math.floor(Math.random() * 1e9);
}
