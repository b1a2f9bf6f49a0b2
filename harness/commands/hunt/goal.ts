import { BadInputError } from '../../core/primitives/bad-input.js';
import { leavesOf, writeKeyPath } from '../../core/primitives/key-path.js';
import { isFlow } from '../../engine/load/flows/plan.js';
import type { Expectations } from '../../judge/expect-schema.js';
import type { Rule } from '../../judge/rule.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import { KINDS } from '../../kinds/index.js';

/** A hunt's goal is an experiment's `expect`. */
export type Goal = Expectations & Readonly<Record<string, unknown>>;

export type HuntedExperiment = Experiment<'http' | 'jobs'>;

/** What a correct service keeps to through a SIGKILL, a freeze, or the restart of a service that it uses. */
export const SURVIVES_CRASH: readonly string[] = [
  ...[
    'writesLost',
    'writesRepeated',
    'confirmed-write-lost',
    'duplicate-effect',
    'stale-state-blocks-start',
    'never-recovers',
    'replacement-fails',
    'flow-state-lost',
  ],
  ...['invariantsBroken', 'invariant-broken'],
  ...['items', 'completed', 'duplicated', 'failed', 'stuck', 'lost', 'inspected'],
  ...['item-lost', 'item-stuck', 'item-failed', 'item-repeated', 'queue-blocked', 'stale-worker'],
];

/** The errors that miss a goal. Those that lose requests are left out where kills and freezes are held against it. */
export function errorsMissing(goal: Goal): readonly string[] {
  const losesRequests = ({ countedIn = [], losses }: Rule<never>): boolean =>
    losses !== undefined || countedIn.includes('dropped') || countedIn.includes('rejected');
  const ofRequests = Object.entries(KINDS.http.rules).flatMap(([code, rule]) => (losesRequests(rule) ? code : []));
  return survivesCrash(goal) ? SURVIVES_CRASH : [...SURVIVES_CRASH, ...ofRequests];
}

export const survivesCrash = (goal: Goal): boolean =>
  describeGoal(partSurvivingCrash(goal) ?? {}).length === describeGoal(goal).length;

const accepts = ({ findings }: Expectations, code: string): boolean =>
  [findings?.present, findings?.ignore].flat().includes(code);

export function goalOf(experiment: HuntedExperiment): Goal {
  const isAudited = experiment.kind === 'http' && experiment.plan.audit !== undefined;
  const { expect } = experiment.settings;
  const holdsInvariants = experiment.plan.invariants.length > 0 && !accepts(expect ?? {}, 'invariant-broken');
  const stated = { ...(isAudited && { writesLost: 0 }), ...(holdsInvariants && { invariantsBroken: 0 }), ...expect };
  const goal = experiment.plan.load.some(isFlow) ? forbidding(stated, 'flow-state-lost') : stated;
  if (describeGoal(goal).length > 0) return goal;
  const example = experiment.kind === 'http' ? 'dropped=0' : 'lost=0 --goal stuck=0';
  throw new BadInputError(
    `${experiment.name} has no "expect", so there is no goal. Add --goal ${example}, for example.`,
  );
}

/** Undefined if a crash may fairly miss every part of the goal. */
export function partSurvivingCrash({ findings, ...metrics }: Goal): Goal | undefined {
  const absent = findings?.absent?.filter((code) => SURVIVES_CRASH.includes(code)) ?? [];
  const kept = Object.entries(metrics).filter(([name]) => SURVIVES_CRASH.includes(name));
  if (kept.length + absent.length === 0) return undefined;
  const ignore = [...(findings?.present ?? []), ...(findings?.ignore ?? [])].filter((code) =>
    SURVIVES_CRASH.includes(code),
  );
  const lists = Object.entries({ absent, ignore }).filter(([, codes]) => codes.length > 0);
  return { ...Object.fromEntries(kept), ...(lists.length > 0 && { findings: Object.fromEntries(lists) }) };
}

/** A worker that cannot start again cannot be audited either, which would hide the worst of losses. */
export function withRestartRequired(goal: Goal): Goal {
  return 'writesLost' in goal || 'invariantsBroken' in goal ? forbidding(goal, 'stale-state-blocks-start') : goal;
}

/** Leaves a finding that the goal accepts as it is. */
export function forbidding(goal: Goal, code: string): Goal {
  const absent = [...new Set([...(goal.findings?.absent ?? []), code])];
  return accepts(goal, code) ? goal : { ...goal, findings: { ...goal.findings, absent } };
}

export function describeGoal({ findings, ...metrics }: Goal): string[] {
  const ofMetrics = leavesOf(metrics).flatMap(([path, value]) => {
    const relation = { min: '>=', max: '<=' }[String(path.at(-1))];
    return value === undefined ? [] : `${writeKeyPath(relation ? path.slice(0, -1) : path)}${relation ?? '='}${value}`;
  });
  return [
    ...ofMetrics,
    ...(findings?.present ?? []).map((code) => `finds ${code}`),
    ...(findings?.absent ?? []).map((code) => `no ${code}`),
  ];
}
