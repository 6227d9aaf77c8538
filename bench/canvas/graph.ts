export const BLOCKS = 5000;
const COLUMNS = 71;
const [STEP_X, STEP_Y] = [320, 160];
export const EXTENT = { width: COLUMNS * STEP_X, height: Math.ceil(BLOCKS / COLUMNS) * STEP_Y };
export const PINS = { in: ['flow', 'a', 'b'], out: ['flow', 'x', 'y'] };

export const blocks = Array.from({ length: BLOCKS }, (_, i) => ({
  id: `b${i}`,
  x: (i % COLUMNS) * STEP_X,
  y: Math.floor(i / COLUMNS) * STEP_Y,
}));

/** 1.5 a block: one flow through them all, and a number into every second one from the row above. */
export const wires = blocks
  .slice(1)
  .flatMap(({ id }, i) => [
    { from: `b${i}`, output: 'flow', to: id, input: 'flow' },
    ...(i % 2 === 0 ? [{ from: `b${i < COLUMNS ? i : i - COLUMNS}`, output: 'x', to: id, input: 'a' }] : []),
  ]);

/** Each block is a call of a function with two inputs and two outputs, which gives it six pins. */
export function asBlueprint(count = BLOCKS): object {
  const signature = {
    name: 'step',
    inputs: { a: 'number', b: 'number' },
    outputs: { x: 'number', y: 'number' },
  };
  const calls = blocks.slice(0, count).map(({ id, x, y }) => ({
    id,
    type: 'function_custom_execute',
    at: [x, y],
    settings: { function: 'step' },
    values: { b: 1 },
  }));
  const inner = wires
    .filter(({ to }) => Number(to.slice(1)) < count)
    .map(({ from, output, to, input }) => ({ from: `${from}.${output}`, to: `${to}.${input}` }));
  if (count < BLOCKS) return { format: 1, name: 'Part', blocks: calls, wires: inner };
  const triggers = [
    { id: 'main', type: 'trigger_custom_function', at: [0, -STEP_Y], settings: { name: 'main' } },
    { id: 'step', type: 'trigger_custom_function', at: [STEP_X, -STEP_Y], settings: signature },
  ];
  return {
    format: 1,
    name: 'Large',
    blocks: [...triggers, ...calls],
    wires: [{ from: 'main.flow', to: 'b0.flow' }, ...inner],
  };
}
