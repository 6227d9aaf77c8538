import { formatInstant } from '../blueprint/dates.ts';
import { defineBlock } from '../engine/definition.ts';
import { pin } from '../engine/pins.ts';
import { compute, type Context } from '../engine/shape.ts';

let cron: typeof import('./cron.ts');

function now(this: Context): string {
  return formatInstant(this.host.now());
}

export const dateBlocks = [
  defineBlock({
    type: 'date_currentdate',
    title: 'Current date',
    group: 'dates',
    help: 'The time now, read once for each call or loop pass.',
    keywords: 'now today time',
    shape: compute([], 'date', now, { fresh: true }),
  }),
  defineBlock({
    type: 'date_plus_seconds',
    title: 'Plus seconds',
    group: 'dates',
    help: 'A date some seconds later, or earlier when they are negative.',
    keywords: 'time later',
    shape: compute([pin('date', 'date'), pin('seconds', 'number')], 'date', (date, seconds) =>
      formatInstant(Date.parse(date) + Math.round(seconds * 1000)),
    ),
  }),
  defineBlock({
    type: 'date_next_cron',
    title: 'Next cron time',
    group: 'dates',
    help: 'The first time after a date that matches a cron expression, such as 30 2 * * *.',
    keywords: 'schedule',
    async load() {
      cron = await import('./cron.ts');
    },
    shape: compute(
      [pin('after', 'date'), pin('cron', 'value'), pin('timezone', 'value', { default: 'UTC' })],
      'date',
      (after, expression, timezone) => formatInstant(cron.nextCron(Date.parse(after), expression, timezone)),
    ),
  }),
];
