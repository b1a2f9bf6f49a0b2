import { mapDefined, ms } from '../../core/primitives/amounts.js';
import { type Side, serviceOfStep, sourceOfStep } from '../../core/world/steps.js';
import type { Phase } from '../load/plan.js';
import type { FaultDefaults } from './fault-type.js';
import { type FaultAction, faultType } from './registry.js';
import type { FaultSettings } from './schema.js';
import type { StepSettings } from './step-schema.js';

export interface Fault {
  readonly action: FaultAction;
  readonly trigger: Trigger;
  /** Counted from 1. */
  readonly replica: number;
  /** The fault acts on this service, in place of that replica. */
  readonly service?: string;
  readonly needsInFlight: boolean;
  readonly afterMs: number;
  /** `times` is undefined for a fault that repeats until the load has settled. */
  readonly repeat?: { readonly everyMs: number; readonly times?: number };
}

const COUNTED = ['inFlight', 'read', 'responding', 'answered', 'signalled', 'started', 'done'] as const;
export type Counted = (typeof COUNTED)[number];

/** The `count`th such step since the `request`th request, of `route` if there is one. */
export interface StepTrigger extends Pick<StepSettings, 'follows' | 'minReply' | 'request' | 'orNext'> {
  readonly on: 'step';
  readonly label: string;
  readonly side: Side;
  readonly lingerMs?: number;
  readonly route?: string;
  readonly count: number;
}

export type Trigger =
  | StepTrigger
  | { readonly on: 'beforeStart' }
  | { readonly on: 'time'; readonly atMs: number }
  /** With `phase`, the count is ignored until that load phase has begun. */
  | { readonly on: Counted; readonly count: number; readonly phase?: number; readonly enqueued?: boolean }
  | { readonly on: 'route'; readonly route: string; readonly count: number }
  | { readonly on: 'log'; readonly text: string; readonly count: number };

export function faultPlan(settings: FaultSettings, given: FaultDefaults, load: readonly Phase[]): Fault {
  const on = trigger(settings.when, load);
  const ofStep = on.on === 'step' && faultType(settings.do).actsOnConnections ? serviceOfStep(on.label) : undefined;
  return {
    action: { do: settings.do, ...faultType(settings.do).plan(settings, given) } as FaultAction,
    trigger: on,
    replica: settings.replica ?? 1,
    service: ofStep ?? settings.service,
    needsInFlight: settings.needsInFlight,
    afterMs: ms(settings.after),
    repeat: mapDefined(settings.every, (every) => ({ everyMs: ms(every), times: settings.times })),
  };
}

export const isAtDiskStep = ({ trigger }: Fault): boolean =>
  trigger.on === 'step' && sourceOfStep(trigger.label) === 'disk';

/** How often the fault may put the worker's data back. */
export function rewindsOf(fault: Fault): number {
  if (!faultType(fault.action.do).dropsUnsynced) return Number(isAtDiskStep(fault));
  return fault.repeat ? (fault.repeat.times ?? Infinity) : 1;
}

function trigger(when: FaultSettings['when'], load: readonly Phase[]): Trigger {
  if (when.step) {
    const { before, after, linger, ...rest } = when.step;
    const side = before === undefined ? 'after' : 'before';
    return {
      on: 'step',
      label: before ?? after ?? '',
      side,
      route: when.route,
      count: when.nth ?? 1,
      lingerMs: mapDefined(linger, ms),
      ...rest,
    };
  }
  if (when.beforeStart) return { on: 'beforeStart' };
  if (when.inFlight === 'all') {
    const phase = load.findIndex(({ intervalMs }) => intervalMs === 0);
    return { on: 'inFlight', count: load[phase]?.requests ?? 0, phase };
  }
  if (when.route !== undefined) return { on: 'route', route: when.route, count: when.answered ?? 1 };
  const on = COUNTED.find((counted) => when[counted] !== undefined);
  if (on) return { on, count: Number(when[on]), enqueued: when.enqueued };
  return when.log === undefined
    ? { on: 'time', atMs: ms(when.at ?? '0') }
    : { on: 'log', text: when.log, count: when.nth ?? 1 };
}
