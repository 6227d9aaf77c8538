// Carries out what is typed into the console. Loaded when the input is first used.
import { library } from '../../blocks/index.ts';
import type { Json, JsonObject } from '../../blueprint/json.ts';
import { counted } from '../../blueprint/words.ts';
import { readInputs } from '../../engine/inputs.ts';
import { check } from '../../engine/prepare.ts';
import { lookUpFunction } from '../../engine/resolve.ts';
import { NO_STEP } from '../../engine/trace.ts';
import { parseExpression, type Scope } from '../../simulator/debug/expression.ts';
import type { Place, Suggestion } from '../../simulator/experiments/prompt.ts';
import { programOf } from '../../simulator/program.ts';
import { pinsOf } from '../pinning/pins.ts';
import { chooseStep } from '../simulation/choose.ts';
import type { Recording } from '../simulation/recording.ts';
import { callInRun, continuableRecording, startRun } from '../simulation/runner.ts';
import { newSeed } from '../simulation/seed.ts';
import { useSimulation } from '../simulation/state.ts';
import { VALUE_LOST } from '../values/ValueTree.tsx';
import { useCurrent } from '../workspace/current.ts';
import { functionsFor, type WorkspaceFunction } from '../workspace/program.ts';
import { endEntries, endingOf, type Entry } from './entries.ts';
import { parseCall, type CallArgument } from './parse-call.ts';
import { useTranscript, write } from './transcript.ts';

const NO_NAMES: Scope = { named: () => undefined, pin: () => undefined };

function placeIn({ launch }: Recording): Place {
  return { step: useSimulation.getState().chosen, trigger: launch.trigger };
}

/** Throws an error that can be shown as it is. A call may still be running when this resolves. */
export async function answer(text: string): Promise<void> {
  const call = parseCall(text);
  if (call) return callFunction(text, call.name, call.arguments);
  const { recording } = useSimulation.getState();
  if (!recording)
    throw new Error('There is no run to read from. Press Run, or call a function such as main().');
  const found = await recording.ask((session) => session.prompt.read(text, placeIn(recording)));
  if (!found) throw new Error(VALUE_LOST);
  const { step, ...value } = found;
  await echo(recording, text);
  const node = step < recording.tree.length ? recording.nodeOf(step).index : undefined;
  write(recording, [{ level: 'info', sign: 'answer', time: recording.now, value, step, node }]);
}

async function echo(recording: Recording, text: string): Promise<void> {
  const state = useSimulation.getState();
  if (state.outcome && state.outcome !== useTranscript.getState().ended) {
    // The next call replaces the session's result.
    const result = await recording.ask((session) => session.keepResult());
    const fixed = (entry: Entry): Entry => (entry.key === 'result' ? { ...entry, value: result } : entry);
    write(recording, endEntries(recording, endingOf(state)).map(fixed), state.outcome);
  }
  write(recording, [{ level: 'info', sign: 'input', time: recording.now, remark: text, step: NO_STEP }]);
}

async function callFunction(text: string, name: string, given: readonly CallArgument[]): Promise<void> {
  const { blueprints, blueprint, id } = useCurrent.getState();
  const called = lookUpFunction(functionsFor(blueprints, id), blueprint.namespace, name);
  if (!called) throw new Error(`There is no function "${name}".`);
  const inputs = await inputsFor(called, given);
  const { recording, outcome, loss } = useSimulation.getState();
  if (recording && !outcome && !loss) throw new Error('A run is under way. Let it end, or stop it, first.');

  const resting = continuableRecording();
  if (resting?.program.ids.includes(called.blueprintId)) {
    // The call happens after the last step, so the view goes there.
    chooseStep(NO_STEP);
    await echo(resting, text);
    return void callInRun(called.name, inputs);
  }
  const { blueprintId, block: trigger } = called;
  const program = programOf(blueprints, blueprintId);
  const [problem] = check(program.blueprints, library, program.ids.map(pinsOf));
  if (problem?.severity === 'error')
    throw new Error(`Fix the errors first. ${problem.block}: ${problem.message}`);
  const { now = Date.now(), seed = newSeed() } = recording?.launch ?? {};
  await startRun({ blueprintId, trigger, name: name.split('.').at(-1)!, inputs, now, seed });
}

async function inputsFor(called: WorkspaceFunction, given: readonly CallArgument[]): Promise<JsonObject> {
  const values: [string, Json][] = called.inputs.map(({ id }) => [id, null]);
  for (const [place, { name = called.inputs[place]?.id, text }] of given.entries()) {
    if (name === undefined)
      throw new Error(`"${called.name}" takes ${counted(called.inputs.length, 'input')}.`);
    values.push([name, await valueOf(text)]);
  }
  const inputs = Object.fromEntries(values);
  readInputs(called, inputs);
  return inputs;
}

async function valueOf(text: string): Promise<Json> {
  try {
    return JSON.parse(text) as Json;
  } catch {
    if (text.startsWith('{')) throw new Error('Write an object as JSON, such as {"name": "Ada"}.');
  }
  const { recording } = useSimulation.getState();
  const found = await recording?.ask((session) => session.prompt.evaluate(text, placeIn(recording)));
  return found ? found.value : parseExpression(text)(NO_NAMES);
}

/** What a word could become: the names at the chosen step and, at the start of the line, functions. */
export async function suggest(word: string, isFirst: boolean): Promise<Suggestion[]> {
  const { recording } = useSimulation.getState();
  const { blueprints, blueprint, id } = useCurrent.getState();
  const names = await recording?.ask((session) => session.prompt.suggest(word, placeIn(recording)));
  const ownPrefix = `${blueprint.namespace ?? ''}.`;
  const functions = [...functionsFor(blueprints, id).values()].map(({ name, inputs }) => ({
    text: `${name.startsWith(ownPrefix) ? name.slice(ownPrefix.length) : name}(${inputs.length > 0 ? '' : ')'}`,
    hint: inputs.length > 0 ? `function of ${inputs.map((pin) => pin.id).join(', ')}` : 'function',
  }));
  const fits = ({ text }: Suggestion): boolean =>
    isFirst && text.toLowerCase().startsWith(word.toLowerCase());
  const isPin = ({ text }: Suggestion): number => Number(text.includes('.'));
  return [...functions.filter(fits), ...(names ?? [])].sort((a, b) => isPin(a) - isPin(b));
}
