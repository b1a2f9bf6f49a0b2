import type { Experiment } from '../experiment/experiment.js';
import type { Baseline, Runner } from './baseline/baseline.js';
import { compare } from './baseline/compare.js';
import { measureDisturbance } from './disturbance.js';
import { missedExpectations } from './expectations.js';
import { tally } from './figures.js';
import { diagnose } from './findings/index.js';
import type { Ledger } from './ledger.js';
import { explainLosses, groupLosses, type Loss, summarise } from './losses.js';
import { measure } from './metrics.js';
import type { Judgement } from './result.js';
import { rule } from './verdict.js';

const LOG_LINES_SHOWN = 12;

/** What a run is held to, beside finishing at all. */
export interface Gates {
  readonly expectations: boolean;
  readonly baseline?: { readonly stored: Baseline | undefined; readonly runner: Runner; readonly required: boolean };
}

/** A pure function of the history, the experiment and its baseline. */
export function judge(
  experiment: Experiment,
  ledger: Ledger,
  gates: Gates,
  losses: readonly Loss[] = explainLosses(ledger),
): Judgement {
  const { world } = ledger;
  const ending = ledger.ending?.reason ?? 'cut-off';
  const complete = ending === 'complete';
  const metrics = measure(ledger, experiment);
  const findings = diagnose({ plan: experiment, ledger, losses, metrics });
  const codes = findings.map(({ code }) => code);
  const missed = complete && gates.expectations ? missedExpectations(experiment, world, metrics, codes) : [];
  const baseline =
    complete && gates.baseline
      ? compare(gates.baseline.stored, experiment, world, metrics, gates.baseline.runner)
      : undefined;
  const disturbance = measureDisturbance(ledger, experiment);
  const groups = groupLosses(losses);
  const neverServed = ending === 'never-ready' || ending === 'bad-input';

  return {
    name: experiment.name,
    world,
    ...rule({
      plan: experiment,
      ledger,
      missed,
      baseline,
      disturbance,
      requireBaseline: gates.baseline?.required ?? false,
    }),
    ending,
    partial: !complete && ending !== 'never-ready',
    summary: summarise(ledger.requests.length, groups),
    metrics,
    causes: Object.fromEntries(tally(losses.map(({ request }) => request.cause))),
    losses: groups,
    findings,
    missed,
    baseline,
    disturbance,
    lastLogLines: neverServed ? lastLogLines(ledger) : undefined,
  };
}

/** Of one generation, since a worker in a crash loop says the same thing over and over. */
function lastLogLines(ledger: Ledger): string[] {
  const lines = ledger.all('logged');
  const lastExited = lines.findLast(({ generation }) => ledger.lives[generation - 1]?.exit) ?? lines.at(-1);
  return lines
    .filter(({ generation }) => generation === lastExited?.generation)
    .slice(-LOG_LINES_SHOWN)
    .map(({ line }) => line);
}
