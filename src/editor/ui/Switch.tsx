import { Switch as Radix } from 'radix-ui';
import type { ComponentProps, ReactNode } from 'react';

export function Switch(props: ComponentProps<typeof Radix.Root>): ReactNode {
  return <Radix.Root className="switch" {...props} />;
}
