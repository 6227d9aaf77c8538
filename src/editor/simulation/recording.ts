import type { Remote } from 'comlink';
import type { JsonObject } from '../../blueprint/json.ts';
import type { Batch, ConsoleLine, NodeInfo, Path, StepDetails } from '../../simulator/messages.ts';
import type { Session } from '../../simulator/session.ts';
import { StepTree } from '../trace/step-tree.ts';
import type { Program } from '../workspace/program.ts';
import type { Connection } from './connection.ts';

/** All that it takes to repeat a run. */
export interface Launch {
  readonly blueprintId: string;
  readonly trigger: string;
  /** The function's, without its namespace. */
  readonly name: string;
  readonly inputs: JsonObject;
  readonly now: number;
  readonly seed: number;
}

let recordings = 0;

/** The page's side of one simulation: what the worker has sent, and the way to ask it for more. */
export class Recording {
  readonly id = recordings++;
  readonly tree = new StepTree();
  readonly nodes = new Map<number, NodeInfo>();
  lines: readonly ConsoleLine[] = [];
  /** Of the whole run. */
  path: Path | undefined;
  private wanted: { steps: number[]; answer: Promise<StepDetails[] | undefined> } | undefined;

  constructor(
    readonly launch: Launch,
    /** As it was when the run started. */
    readonly program: Program,
    private connection: Connection | undefined,
  ) {}

  add({ newNodes, steps, finished, path, lines }: Batch): void {
    for (const node of newNodes) this.nodes.set(node.index, node);
    this.tree.append(steps);
    for (const [step, duration] of finished) this.tree.durations[step] = duration;
    if (lines.length > 0) this.lines = this.lines.concat(lines);
    this.path = path ?? this.path;
  }

  nodeOf(step: number): NodeInfo {
    return this.nodes.get(this.tree.nodes[step]!)!;
  }

  /** Gives undefined once the worker no longer has this simulation. */
  async ask<T>(question: (session: Remote<Session>) => Promise<T>): Promise<T | undefined> {
    const answer = await this.connection?.ask(({ session }) => question(session));
    return this.connection && answer;
  }

  /** Everything that one render asks for goes in one message. */
  async details(step: number): Promise<StepDetails | undefined> {
    if (!this.wanted) {
      const steps: number[] = [];
      const answer = Promise.resolve().then(() => {
        this.wanted = undefined;
        return this.ask((session) => session.details(steps));
      });
      this.wanted = { steps, answer };
    }
    const place = this.wanted.steps.push(step) - 1;
    return (await this.wanted.answer)?.[place];
  }

  disconnect(): void {
    this.connection = undefined;
  }
}
