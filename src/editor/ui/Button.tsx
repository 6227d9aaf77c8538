import { clsx } from 'clsx';
import type { LucideIcon } from 'lucide-react';
import { Tooltip } from 'radix-ui';
import type { ComponentProps, ReactNode } from 'react';

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'primary' | 'quiet' | 'danger';
  icon?: LucideIcon;
}

export function Button({ variant, icon: Icon, className, children, ...rest }: ButtonProps): ReactNode {
  return (
    <button type="button" className={clsx('button', variant, className)} {...rest}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

interface IconButtonProps extends ComponentProps<'button'> {
  /** Or a sign of a few letters, as its children. */
  icon?: LucideIcon;
  /** Its accessible name and its tooltip. */
  label: string;
  keys?: string;
}

export function IconButton({ label, keys, className, ...rest }: IconButtonProps): ReactNode {
  return (
    <Tooltip.Root>
      {/* Focus that comes back from a menu or dialog should not bring up the tooltip. */}
      <Tooltip.Trigger asChild onFocus={(event) => event.preventDefault()}>
        <Button variant="quiet" className={clsx('icon', className)} aria-label={label} {...rest} />
      </Tooltip.Trigger>
      <Tooltip.Portal>
        <Tooltip.Content className="popover tooltip" sideOffset={4} collisionPadding={8}>
          {label}
          {keys && <span className="menu-keys">{keys}</span>}
        </Tooltip.Content>
      </Tooltip.Portal>
    </Tooltip.Root>
  );
}
