import type { ReactNode } from 'react';
import { Group, Panel, Separator } from 'react-resizable-panels';
import { ConsolePane } from '../console/ConsolePane.tsx';
import { usePreferences } from '../workspace/preferences.ts';
import { TabbedPane } from './TabbedPane.tsx';

export function Dock(): ReactNode {
  const showTrace = usePreferences((preferences) => preferences.showTrace);
  const showConsole = usePreferences((preferences) => preferences.showConsole);
  return (
    <Group>
      {showTrace && (
        <Panel id="trace" defaultSize="62%" minSize={376}>
          <TabbedPane />
        </Panel>
      )}
      {showTrace && showConsole && <Separator className="divider" aria-label="Resize the panes" />}
      {showConsole && (
        <Panel id="console" defaultSize="38%" minSize={300}>
          <ConsolePane />
        </Panel>
      )}
    </Group>
  );
}
