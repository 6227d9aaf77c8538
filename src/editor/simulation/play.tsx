import { toast } from 'sonner';
import { library } from '../../blocks/index.ts';
import { own } from '../../blueprint/json.ts';
import { PIN_TYPES } from '../../blueprint/pin-types.ts';
import { check } from '../../engine/prepare.ts';
import type { DeclaredFunction } from '../../engine/resolve.ts';
import { onlyBlock, useSelection } from '../canvas/selection.ts';
import { openDialog } from '../ui/dialogs.tsx';
import { loadPart } from '../values/load-part.ts';
import { useCurrent } from '../workspace/current.ts';
import { functionsOf, programOf } from '../workspace/program.ts';
import type { Launch } from './recording.ts';
import { recallValues, rememberValues, type SimulationValues } from './remembered.ts';
import { connect, startRun } from './runner.ts';
import { useSimulation } from './state.ts';

export function bareName({ name }: DeclaredFunction): string {
  return name.slice(name.lastIndexOf('.') + 1);
}

function functionAt(blueprintId: string, trigger: string | undefined): DeclaredFunction | undefined {
  const blueprint = useCurrent.getState().blueprints.get(blueprintId);
  return blueprint && functionsOf(blueprint).find(({ block }) => block === trigger);
}

function errorsOf(blueprintId: string) {
  const program = programOf(useCurrent.getState().blueprints, blueprintId);
  return {
    program,
    errors: check(program.blueprints, library).filter(({ severity }) => severity === 'error'),
  };
}

/** Fetches the dialog while the pointer is on its way. If that fails, `play` says so. */
export function anticipatePlay(): void {
  import('./dialogs.ts').catch(() => undefined);
}

let isOpening = false;

/** Asks for a trigger's values and runs it, or lists the errors that stop it. */
export async function play(blueprintId: string, trigger: string): Promise<void> {
  if (isOpening) return;
  isOpening = true;
  connect();
  const [dialogs, remembered] = await Promise.all([
    loadPart(import('./dialogs.ts')),
    recallValues(blueprintId, trigger),
  ]);
  isOpening = false;
  const declared = functionAt(blueprintId, trigger);
  if (!dialogs || !declared) return;
  const name = bareName(declared);
  const { program, errors } = errorsOf(blueprintId);
  const simulate = (values: SimulationValues): void => {
    const now = values.start === undefined ? Date.now() : Date.parse(values.start);
    const seed = values.seed ?? Math.floor(Math.random() * 1e9);
    void startRun({ blueprintId, trigger, name, inputs: values.inputs, now, seed });
    void rememberValues(blueprintId, trigger, values);
  };
  // Focus goes back to where it was, and a block that got it would take the selection from one that failed.
  if (document.activeElement?.matches('.block, .block :not(.play-button)'))
    document.querySelector<HTMLElement>('.run-button')?.focus();
  openDialog((close) =>
    errors.length > 0 ? (
      <dialogs.ErrorsDialog name={name} program={program} errors={errors} onClose={close} />
    ) : (
      <dialogs.ValuesDialog
        name={name}
        pins={declared.inputs}
        remembered={remembered}
        onSimulate={simulate}
        onClose={close}
      />
    ),
  );
}

/** The last run, if it went through the open blueprint and its trigger is still there. */
export function repeatable(): Launch | undefined {
  const { recording } = useSimulation.getState();
  if (!recording?.program.ids.includes(useCurrent.getState().id)) return undefined;
  const { launch } = recording;
  return functionAt(launch.blueprintId, launch.trigger) && launch;
}

/** Repeats the last run. When there is none, or its values no longer fit, it asks for values. */
export async function run(): Promise<void> {
  const last = repeatable();
  if (!last) return playLikeliest();
  const declared = functionAt(last.blueprintId, last.trigger)!;
  const stillFits =
    declared.inputs.length === Object.keys(last.inputs).length &&
    declared.inputs.every(({ id, type }) => {
      const value = own(last.inputs, id);
      return value === null || (value !== undefined && PIN_TYPES[type].spell(value) !== undefined);
    });
  if (stillFits && errorsOf(last.blueprintId).errors.length === 0)
    await startRun({ ...last, name: bareName(declared) });
  else await play(last.blueprintId, declared.block);
}

async function playLikeliest(): Promise<void> {
  const { id, blueprint } = useCurrent.getState();
  const functions = functionsOf(blueprint);
  const selected = onlyBlock(useSelection.getState());
  const likeliest =
    functions.find(({ block }) => block === selected) ??
    functions.find((declared) => bareName(declared) === 'main') ??
    functions[0];
  if (likeliest) await play(id, likeliest.block);
  else
    toast('There is nothing to run yet', { description: 'Right-click the canvas and add a Function block.' });
}
