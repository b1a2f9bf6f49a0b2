/** Which faults a hunt uses, and which part of the goal each is held to. */

import { History } from '../../core/history/history.js';
import { BadInputError } from '../../core/primitives/bad-input.js';
import { formatList } from '../../core/primitives/format.js';
import { suggest } from '../../core/primitives/suggest.js';
import { restartDecider } from '../../engine/supervisor/restart.js';
import type { Goal, HuntedExperiment } from './goal.js';
import { describeGoal, partSurvivingCrash, survivesCrash, withRestartRequired } from './goal.js';
import type { Action } from './schedule.js';

export interface Repertoire {
  readonly goal: Goal;
  readonly actions: readonly Action[];
  /** Whether a fault may come while another is under way. */
  readonly overlaps: boolean;
  /** In one run. */
  readonly mostFaults: number;
}

const MOST_FAULTS = 16;
const MOST_DEPLOYS = 6;
const BUILT_IN = ['kill', 'freeze', 'replace', 'deploy', 'reload'];
/** These take their keys from a fault of the experiment's own. */
const OWN_ONLY = ['run', 'signal'];
const WORKER = 'worker';

/** `asked` has the words of `--faults`. Without any, only faults that the goal could fairly survive are used. */
export function repertoiresFor(
  experiment: HuntedExperiment,
  goal: Goal,
  control: History,
  asked: readonly string[],
): { repertoires: Repertoire[]; notTried: string[] } {
  const all = actionsOf(experiment, control);
  const restarts = restartsAllowed(experiment);
  const repertoire = (ofGoal: Goal, actions: readonly Action[], overlaps: boolean): Repertoire => {
    const kills = actions.some(({ do: kind }) => kind === 'kill');
    const limits = [
      MOST_FAULTS,
      kills && Math.max(restarts, 1),
      actions.some(({ do: kind }) => kind === 'deploy') && MOST_DEPLOYS,
    ];
    return {
      goal: kills ? withRestartRequired(ofGoal) : ofGoal,
      actions,
      overlaps,
      mostFaults: Math.min(...limits.filter((limit) => limit !== false)),
    };
  };
  const ofCrash = partSurvivingCrash(goal);
  const isWhole = survivesCrash(goal);
  if (asked.length > 0)
    return { repertoires: [repertoire(goal, askedActions(asked, all, experiment), isWhole)], notTried: [] };

  const isOwn = (action: Action): boolean =>
    experiment.settings.faults?.some((fault) => fault.do === action.do) ?? false;
  const harsh = all.filter((action) =>
    action.do === 'kill'
      ? restarts > 0 || action.service !== undefined
      : ['freeze', 'replace'].includes(action.do) || (['deploy', 'reload'].includes(action.do) && isOwn(action)),
  );
  // A lone server refuses requests while it is replaced, so while more keep coming, only a deploy can keep every one.
  const [firstPhase, laterPhase] = experiment.plan.load;
  const keepsSending = firstPhase !== undefined && (firstPhase.intervalMs > 0 || laterPhase !== undefined);
  const orderly = all.filter(
    (action) =>
      !action.service &&
      (action.do === (keepsSending ? 'deploy' : 'replace') || (action.do === 'reload' && isOwn(action))),
  );
  const repertoires = [
    ...(ofCrash ? [repertoire(ofCrash, harsh, true)] : []),
    ...(!isWhole && orderly.length > 0 ? [repertoire(goal, orderly, false)] : []),
  ];
  const rest = formatList(describeGoal(goal).filter((part) => !describeGoal(ofCrash ?? {}).includes(part)));
  const fixedPort = 'a deploy, which needs a port for each replica, and worker.port is fixed';
  if (repertoires.length === 0)
    throw new BadInputError(
      `the only fault under which a correct service meets ${rest} is ${fixedPort}. Remove that key, or name other faults with --faults.`,
    );
  const notTried = [
    !isWhole &&
      `kills, freezes and the faults of services, since a correct service may miss ${rest} under those (--faults)`,
    !isWhole && orderly.length === 0 && fixedPort,
    ofCrash && restarts === 0 && 'kills of the worker, since its restart policy would leave it down (--faults kill)',
  ];
  return { repertoires, notTried: notTried.filter((reason) => typeof reason === 'string') };
}

/** Throws before anything is run if a word of `--faults` names nothing. */
export function checkAskedFaults(asked: readonly string[], experiment: HuntedExperiment): void {
  askedActions(asked, actionsOf(experiment, new History()), experiment);
}

function actionsOf({ settings, kind }: HuntedExperiment, control: History): Action[] {
  const hasChildren = control.all('child-started').some(({ generation }) => generation > 0);
  const targets = ['tree', ...(hasChildren ? ['children' as const] : [])] as const;
  const signals = (service?: string): Action[] => [
    ...(['kill', 'freeze'] as const).flatMap((name) =>
      (service ? (['tree'] as const) : targets).map((target) => ({ do: name, service, target, atOnce: true })),
    ),
    { do: 'replace', service },
  ];
  const own = (settings.faults ?? [])
    .filter((fault) => ['deploy', 'reload', ...OWN_ONLY].includes(fault.do))
    .map(({ when, after, every, times, needsInFlight, ...action }): Action => action);
  const plain = [settings.worker.port === undefined && ('deploy' as const), kind === 'http' && ('reload' as const)]
    .filter((name) => name !== false)
    .filter((name) => !own.some((action) => action.do === name));
  return [
    ...signals(),
    ...Object.keys(settings.services ?? {}).flatMap(signals),
    ...own,
    ...plain.map((name) => ({ do: name })),
  ];
}

/** Each word is `KIND`, `worker:KIND` or `SERVICE:KIND`. */
function askedActions(asked: readonly string[], all: readonly Action[], { settings }: HuntedExperiment): Action[] {
  const targets = [WORKER, ...Object.keys(settings.services ?? {})];
  const chosen = asked.flatMap((word) => {
    const refuse = (message: string): never => {
      throw new BadInputError({ place: { source: `--faults ${word}` }, message });
    };
    const [kind = '', target] = word.split(':').toReversed();
    if (target !== undefined && !targets.includes(target))
      refuse(`"${target}" is not the worker or a service. ${suggest(target, targets)}`);
    if (![...BUILT_IN, ...OWN_ONLY].includes(kind))
      refuse(`a hunt has no fault "${kind}". ${suggest(kind, [...BUILT_IN, ...OWN_ONLY])}`);
    const matching = all.filter(({ do: name, service = WORKER }) => name === kind && (target ?? service) === service);
    if (matching.length > 0) return matching;
    return refuse(
      OWN_ONLY.includes(kind)
        ? `takes its keys from the experiment. Add a fault with "do: ${kind}" to that.`
        : 'does not apply here. A deploy needs a worker with no fixed port, and a reload one that is sent requests.',
    );
  });
  return [...new Set(chosen)];
}

/** How many kills in a row the restart policy answers with a restart. */
function restartsAllowed({ plan }: HuntedExperiment): number {
  const decide = restartDecider(plan.supervisor.restart);
  let restarts = 0;
  while (restarts < MOST_FAULTS && decide({ atMs: 0, uptimeMs: 0, status: 'SIGKILL' }).decision === 'restart')
    restarts++;
  return restarts;
}
