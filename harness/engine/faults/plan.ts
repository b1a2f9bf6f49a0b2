import { mapDefined, ms } from '../../core/primitives/amounts.js';
import type { Phase } from '../load/plan.js';
import type { FaultDefaults } from './fault-type.js';
import { type FaultAction, faultType } from './registry.js';
import type { FaultSettings } from './schema.js';

export interface Fault {
  readonly action: FaultAction;
  readonly trigger: Trigger;
  /** Counted from 1. */
  readonly replica: number;
  /** The service that it is done to, in place of that replica. */
  readonly service?: string;
  readonly needsInFlight: boolean;
  readonly afterMs: number;
  /** `times` is undefined for a fault that repeats until the load has settled. */
  readonly repeat?: { readonly everyMs: number; readonly times?: number };
}

const COUNTED = ['inFlight', 'read', 'responding', 'answered', 'signalled', 'started', 'done'] as const;
export type Counted = (typeof COUNTED)[number];

export type Trigger =
  | { readonly on: 'time'; readonly atMs: number }
  /** With `phase`, the count is ignored until that load phase has begun. */
  | { readonly on: Counted; readonly count: number; readonly phase?: number }
  | { readonly on: 'route'; readonly route: string; readonly count: number }
  | { readonly on: 'log'; readonly text: string; readonly count: number };

export function faultPlan(settings: FaultSettings, given: FaultDefaults, load: readonly Phase[]): Fault {
  return {
    action: { do: settings.do, ...faultType(settings.do).plan(settings, given) } as FaultAction,
    trigger: trigger(settings.when, load),
    replica: settings.replica ?? 1,
    service: settings.service,
    needsInFlight: settings.needsInFlight,
    afterMs: ms(settings.after),
    repeat: mapDefined(settings.every, (every) => ({ everyMs: ms(every), times: settings.times })),
  };
}

function trigger(when: FaultSettings['when'], load: readonly Phase[]): Trigger {
  if (when.inFlight === 'all') {
    const phase = load.findIndex(({ intervalMs }) => intervalMs === 0);
    return { on: 'inFlight', count: load[phase]?.requests ?? 0, phase };
  }
  if (when.route !== undefined) return { on: 'route', route: when.route, count: when.answered ?? 1 };
  const on = COUNTED.find((counted) => when[counted] !== undefined);
  if (on) return { on, count: Number(when[on]) };
  return when.log === undefined
    ? { on: 'time', atMs: ms(when.at ?? '0') }
    : { on: 'log', text: when.log, count: when.nth ?? 1 };
}
