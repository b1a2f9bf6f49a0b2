import { sum } from 'd3-array';
import { ms } from '../../core/primitives/amounts.js';
import { DURATION, writeQuantity } from '../../core/primitives/units.js';
import type { FaultSettings } from '../../engine/faults/schema.js';
import type { StepSettings } from '../../engine/faults/step-schema.js';
import { withValues } from '../../kinds/experiment/parse.js';
import type { Goal, HuntedExperiment } from './goal.js';

/** An event of a run that a fault can be tied to. */
export type Cue =
  | { readonly on: 'load' }
  | { readonly on: 'answered'; readonly route?: string }
  | { readonly on: 'started' | 'done' }
  | { readonly on: 'log'; readonly text: string }
  | { readonly on: 'step'; readonly step: StepSettings; readonly route?: string };

/** A wait after the `count`th time that the cue comes. */
export interface Timing {
  readonly cue: Cue;
  readonly count: number;
  readonly afterMs: number;
}

/** A fault's keys, without its timing. */
export type Action = Pick<FaultSettings, 'do'> & Partial<Omit<FaultSettings, 'when' | 'after' | 'every' | 'times'>>;

export interface TimedFault extends Timing {
  readonly action: Action;
}

/** One trial: the experiment with these faults in place of its own. */
export interface Schedule {
  readonly goal: Goal;
  readonly faults: readonly TimedFault[];
  /** By key. Null removes one. */
  readonly settings: Readonly<Record<string, string | readonly string[] | null>>;
  /** A multiple of the experiment's deadline. By default 1. */
  readonly deadlineTimes?: number;
}

export const afterLoadBegins = (afterMs: number): Timing => ({
  cue: { on: 'load' },
  count: 1,
  afterMs: Math.max(0, Math.round(afterMs)),
});

export function nameOfAction({ do: kind, service, target }: Action): string {
  return [kind, service, target === 'children' && 'children'].filter(Boolean).join(' ');
}

export function faultSettings({ action, cue, count, afterMs }: TimedFault): object {
  const after = writeQuantity(afterMs, DURATION);
  if (cue.on === 'load') return { ...action, when: { at: after } };
  if (cue.on === 'step')
    return {
      ...action,
      when: { step: cue.step, ...(cue.route && { route: cue.route }), ...(count > 1 && { nth: count }) },
    };
  const when =
    cue.on === 'log'
      ? { log: cue.text, ...(count > 1 && { nth: count }) }
      : { [cue.on]: count, ...(cue.on === 'answered' && cue.route && { route: cue.route }) };
  return { ...action, when, ...(afterMs > 0 && { after }) };
}

/** What differs from the experiment, beside the faults. The time of each freeze is added to a deadline. */
export function changedSettings(
  { settings: { deadline } }: HuntedExperiment,
  { faults, settings, deadlineTimes = 1 }: Schedule,
): Schedule['settings'] {
  const frozenMs = sum(faults, ({ action }) => ms(action.for ?? '0'));
  const longer = deadline && writeQuantity(ms(deadline) * deadlineTimes + frozenMs, DURATION);
  return longer && longer !== deadline && settings.deadline !== null ? { ...settings, deadline: longer } : settings;
}

export function scheduledExperiment(base: HuntedExperiment, schedule: Schedule): HuntedExperiment {
  const values = {
    ...changedSettings(base, schedule),
    faults: schedule.faults.map(faultSettings),
    expect: schedule.goal,
  };
  return { ...withValues(base, values), file: base.file, imported: base.imported } as HuntedExperiment;
}
