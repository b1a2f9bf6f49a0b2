/** An error fails the run unless the experiment or its baseline accepts it. docs/baselines.md has the rules. */

import { stringify } from 'yaml';
import type { WorldName } from '../core/history/events.js';
import { isMapping, valueAt } from '../core/primitives/key-path.js';
import type { Baseline } from './baseline/baseline.js';
import { coversFinding } from './baseline/error-names.js';
import type { Detected } from './diagnose.js';
import type { Expectations } from './expect-schema.js';
import { expectSections } from './expectations.js';
import type { JudgedExperiment } from './judged-experiment.js';

/** One place that can accept errors. */
interface Acceptor {
  /** The key that names this finding. */
  naming(error: Detected): string | undefined;
  /** The key that lets this metric be above zero. */
  allowing(metric: string): string | undefined;
}

export interface GatedErrors {
  /** By the finding's code: the key that accepts it. */
  readonly acceptedBy: ReadonlyMap<string, string>;
  /** The errors that fail the run, without those that another of them hides. */
  readonly unaccepted: readonly string[];
}

export function gateErrors(
  detected: readonly Detected[],
  experiment: JudgedExperiment,
  world: WorldName,
  baseline: Baseline | undefined,
): GatedErrors {
  const acceptors = [
    ...expectSections(experiment, world).map(({ path, expected }) => ofExpectations(path.join('.'), expected)),
    ofBaseline(baseline, world),
  ];
  const errors = detected.filter(({ severity }) => severity === 'error');
  const among = (codes: readonly string[] = []): Detected[] => errors.filter(({ code }) => codes.includes(code));
  const first = (keys: readonly (string | undefined)[]): string | undefined => keys.find(Boolean);
  const every = (keys: readonly (string | undefined)[]): string | undefined =>
    keys.every(Boolean) ? keys[0] : undefined;

  const naming = (error: Detected): string | undefined => first(acceptors.map((acceptor) => acceptor.naming(error)));
  const allowing = (metric: string): string | undefined =>
    first(acceptors.map((acceptor) => acceptor.allowing(metric)));
  // Which symptoms a cause has can differ from run to run, so naming the cause covers them.
  const byName = (error: Detected): string | undefined => naming(error) ?? first(among(error.hiddenBy).map(byName));
  // Whether a run shows the exact finding or the coarser one can depend on the machine.
  const byCoarserName = ({ inPlaceOf }: Detected): string | undefined => every(among(inPlaceOf).map(naming));
  const byMetric = ({ countedBy }: Detected): string | undefined =>
    first(countedBy.map((metrics) => every(metrics.map(allowing))));

  const acceptedBy = new Map<string, string>();
  for (const error of errors) {
    const key = byName(error) ?? byCoarserName(error) ?? byMetric(error);
    if (key) acceptedBy.set(error.code, key);
  }
  const failing = errors.filter(({ code }) => !acceptedBy.has(code));
  const isHidden = ({ hiddenBy }: Detected): boolean => failing.some(({ code }) => hiddenBy.includes(code));
  return { acceptedBy, unaccepted: failing.filter((error) => !isHidden(error)).map(({ code }) => code) };
}

function ofExpectations(key: string, expected: Expectations): Acceptor {
  return {
    naming({ code }) {
      const list = (['present', 'ignore'] as const).find((name) => expected.findings?.[name]?.includes(code));
      return list && `${key}.findings.${list}`;
    },
    allowing(metric) {
      const wanted = valueAt(expected, [metric]);
      return (isMapping(wanted) ? wanted.max !== 0 : wanted) ? `${key}.${metric}` : undefined;
    },
  };
}

function ofBaseline(baseline: Baseline | undefined, world: WorldName): Acceptor {
  const section = baseline?.[world];
  const runners = world === 'real' ? Object.values(baseline?.real?.runners ?? {}) : [];
  const hasSome = (metric: string): boolean =>
    Boolean(section?.exact[metric]) || runners.some((ranges) => ranges[metric]?.[1]);
  return {
    naming: (error) => (coversFinding(section?.findings ?? [], error) ? 'baseline' : undefined),
    allowing: (metric) => (!section?.findings && hasSome(metric) ? 'baseline' : undefined),
  };
}

/** The experiment's whole `expect` as one line of YAML, with these errors accepted. */
export function lineAccepting(codes: readonly string[], { settings: { expect } }: JudgedExperiment): string {
  const ignore = [...(expect?.findings?.ignore ?? []), ...codes];
  const widened = { ...expect, findings: { ...expect?.findings, ignore } };
  return `expect: ${stringify(widened, { collectionStyle: 'flow', lineWidth: 0 }).trim()}`.replace(
    /\[ (.*?) \]/g,
    '[$1]',
  );
}
