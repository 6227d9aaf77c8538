import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyChanges } from '../../blueprint/changes.ts';
import { pinPath } from '../../blueprint/document.ts';
import { writeBlueprint } from '../../blueprint/file.ts';
import { BLANK, replay } from '../../blueprint/replica.ts';
import { anyAction, anyActions, Tab } from '../../testing/tabs.ts';
import { readBackup } from '../backup/backup-file.ts';
import { exportWorkspace } from '../backup/transfer.ts';
import { describeEntry, Timeline } from '../history/timeline.ts';

const RUNS = { seed: 1, numRuns: 150 };

test('any edits, all undone, give the original bytes, and redone the edited ones', async () => {
  const law = fc.asyncProperty(anyActions, async (actions) => {
    const tab = await Tab.with();
    const original = tab.text;
    for (const action of actions) tab.perform(action);
    const edited = tab.text;
    let steps = 0;
    for (; tab.canTake('undo', 'id'); steps++) expect(tab.take('undo', 'id')).toBe(true);
    expect(tab.text).toBe(original);
    for (; steps > 0; steps--) tab.take('redo', 'id');
    expect(tab.text).toBe(edited);
  });
  await fc.assert(law, RUNS);
});

test('replaying the log gives every revision, in any order, and each entry leads from one to another', async () => {
  const law = fc.asyncProperty(anyActions, fc.array(fc.nat()), fc.nat(), async (actions, visits, split) => {
    const tab = await Tab.with();
    const revisions = [writeBlueprint(BLANK), tab.text];
    const log = async () => (await tab.database).getAll('edits');
    for (const action of actions) {
      const before = tab.blueprint;
      tab.perform(action);
      if (tab.blueprint !== before) revisions.push(tab.text);
    }
    await tab.refresh();
    const edits = await log();
    expect(revisions.map((_, count) => writeBlueprint(replay(BLANK, edits.slice(0, count))))).toEqual(
      revisions,
    );
    expect((await tab.another()).text).toBe(tab.text);

    const timeline = new Timeline();
    timeline.append(edits.slice(0, split % edits.length));
    timeline.append(edits.slice(split % edits.length));
    for (const visit of visits.map((each) => each % revisions.length))
      expect(writeBlueprint(timeline.at(visit))).toBe(revisions[visit]);
    let told = BLANK;
    for (const entry of timeline.entries) {
      told = applyChanges(told, entry.changes);
      expect(writeBlueprint(told)).toBe(revisions[entry.revision]);
      for (const block of [undefined, ...entry.blocks.keys()])
        expect(describeEntry(entry, block)).not.toMatch(/undefined|\[object/);
    }
  });
  await fc.assert(law, RUNS);
});

test('two tabs with interleaved edits converge, with no dangling wire and one wire to a data in-pin', async () => {
  const turn = fc.record({
    side: fc.nat(1),
    action: anyAction,
    then: fc.constantFrom('on', 'on', 'save', 'race'),
  });
  const law = fc.asyncProperty(fc.array(turn, { maxLength: 40, size: 'max' }), async (turns) => {
    const first = await Tab.with();
    const tabs = [first, await first.another()];
    const refreshBoth = () => Promise.all(tabs.map((tab) => tab.refresh()));
    for (const { side, action, then } of turns) {
      tabs[side]!.perform(action);
      if (then === 'save') await tabs[side]!.refresh();
      if (then === 'race') await refreshBoth();
    }
    await refreshBoth();
    await refreshBoth();
    expect([tabs[1]!.text, (await first.another()).text]).toEqual([first.text, first.text]);
    expect(tabs.map(({ store }) => store.getState().status)).toEqual(['saved', 'saved']);
    const dataPins = [...first.blueprint.wires.values()]
      .map(({ to }) => pinPath(to))
      .filter((pin) => !pin.endsWith('.flow'));
    expect(dataPins).toEqual([...new Set(dataPins)]);
    // Reading a workspace file refuses a log with an inexact change or a dangling wire at any revision.
    const [archive] = readBackup(await (await exportWorkspace(first, 'Ada')).text());
    expect(writeBlueprint(archive!.head)).toBe(first.text);
  });
  await fc.assert(law, RUNS);
});
