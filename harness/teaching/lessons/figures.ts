import { type Override, readOverride } from '../../core/config/overrides.js';
import type { History } from '../../core/history/history.js';
import { BadInputError } from '../../core/primitives/bad-input.js';
import { leavesOf, pathOfKey, valueAt, writeKeyPath } from '../../core/primitives/key-path.js';
import { suggest } from '../../core/primitives/suggest.js';
import type { SiteRow } from '../../judge/assessment.js';
import type { Baseline } from '../../judge/baseline/baseline.js';
import { inCurrentForm } from '../../judge/baseline/masked-settings.js';
import { nonDefaultSettings, settingChanges } from '../../judge/baseline/non-default-settings.js';
import { saidToVary } from '../../judge/baseline/tolerance.js';
import { codesOf } from '../../judge/diagnose.js';
import { INSPECTED, type Metric, type Metrics, type MetricValue, OF_SITES } from '../../judge/metric.js';
import type { Finding } from '../../judge/rule.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import { FINDING_CODES, RULES } from '../../kinds/experiment/names.js';
import type { MarkerOptions } from './marker-words.js';
import { type Miss, missesOfBaseline } from './missed-expectations.js';

/** Where each figure of a lesson comes from. */

export interface Simulation {
  readonly history: History;
  readonly metrics: Metrics;
  readonly sites?: readonly SiteRow[];
  readonly findings: readonly Finding[];
  /** Metrics that come out differently when a process takes less or more time to start. */
  readonly movedByStartup: readonly string[];
}

/** A lesson's data. Each method may throw a BadInputError. */
export interface Sources {
  /** With overrides, the experiment has no `expect`, which was written for its own settings. */
  experiment(name: string, overrides?: readonly Override[]): Experiment;
  simulation(experiment: Experiment): Promise<Simulation>;
  baseline(experiment: Experiment): Baseline | undefined;
  noteMiss(miss: Miss): void;
  /** The real baseline is missing, or is for other settings. */
  noteStaleBaseline(experiment: Experiment): void;
}

/** Why a figure may differ between machines: it moves with the time that a start takes, or `varies` lists it. */
export type Dependence = 'startup' | 'timing';

export type Figure =
  /** `ends` has one value, or the two ends of a range. */
  | {
      readonly kind: 'number';
      readonly ends: readonly MetricValue[];
      readonly dependsOn?: Dependence;
      readonly metric?: Metric;
      /** Of a metric. Its ending says what the figure measures. */
      readonly name?: string;
    }
  | { readonly kind: 'setting'; readonly values: readonly (string | number | boolean)[] }
  | { readonly kind: 'phrases'; readonly phrases: readonly string[] }
  | { readonly kind: 'findings'; readonly codes: readonly string[] }
  | { readonly kind: 'finding'; readonly code: string; readonly found?: Finding };

const exactly = (value: MetricValue): Figure => ({ kind: 'number', ends: [value] });

export const overridesOf = ({ set }: MarkerOptions): Override[] =>
  set.map((assignment) => readOverride(assignment, { source: `set=${assignment}` }));

export async function readFigure(
  experiment: Experiment,
  name: string,
  { real }: MarkerOptions,
  sources: Sources,
): Promise<Figure> {
  const { metrics: known } = experiment.definition;
  if (Object.hasOwn(known, name) || name.startsWith(INSPECTED)) {
    const ofMetric = {
      kind: 'number',
      name,
      metric: known[name],
      dependsOn: saidToVary(name, experiment) ? 'timing' : undefined,
    } as const;
    if (real) return { ...ofMetric, ends: accepted(experiment, name, sources, real.runner) };
    const { metrics, movedByStartup } = await sources.simulation(experiment);
    return {
      ...ofMetric,
      ends: [metrics[name] ?? null],
      dependsOn: movedByStartup.includes(name) ? 'startup' : ofMetric.dependsOn,
    };
  }
  const [section, ...path] = name.split('.');
  if (section === 'findings') {
    if (real)
      throw new BadInputError(
        'a baseline holds no findings. Quote a metric, or leave out "real" if the experiment can be simulated.',
      );
    return findingsFigure((await sources.simulation(experiment)).findings, path.join('.'));
  }
  if (section === 'sites' && path.length === 2 && !real) {
    const [site, column = ''] = path;
    const value = (await sources.simulation(experiment)).sites?.find((row) => row.site === site)?.[column];
    if (value !== undefined) return siteFigure(value);
  }
  if (path.length === 0 && typeof (valueAt(experiment.settings, [name]) ?? {}) === 'object')
    throw new BadInputError(
      `"${name}" is not a metric. ${suggest(name, [...Object.keys(known), 'timeline', 'findings'])}`,
    );
  return settingFigure(experiment, name);
}

export function siteFigure(value: SiteRow[string] | undefined): Figure {
  if (value === null || value === undefined) return exactly(null);
  return typeof value === 'number' ? exactly(value) : { kind: 'phrases', phrases: [value].flat() };
}

function findingsFigure(findings: readonly Finding[], code: string): Figure {
  if (code === '') return { kind: 'findings', codes: findings.map((finding) => finding.code) };
  if (!Object.hasOwn(RULES, code))
    throw new BadInputError(
      `"${code}" is not a finding. ${suggest(code, FINDING_CODES, '`exitdrill explain` lists them.')}`,
    );
  return {
    kind: 'finding',
    code,
    found: findings.find((finding) => codesOf(finding).includes(code)),
  };
}

/** The value of an exact metric, or the two ends of a range. The current machine makes no difference. */
function accepted(experiment: Experiment, metric: string, sources: Sources, runner: string | undefined): MetricValue[] {
  const { name } = experiment;
  const baseline = sources.baseline(experiment);
  const real = baseline && inCurrentForm(baseline, experiment).real;
  if (!real || settingChanges(real.settings, nonDefaultSettings(experiment, 'real')).length > 0) {
    sources.noteStaleBaseline(experiment);
    const cause = real ? `the real baseline of ${name} is stale` : `${name} has no real baseline`;
    throw new BadInputError(`${cause}. Its figures need new real runs.`);
  }
  const labels = Object.keys(real.runners);
  const isKnownRunner = runner !== undefined && labels.includes(runner);
  for (const miss of missesOfBaseline(experiment, real, isKnownRunner ? [runner] : labels)) sources.noteMiss(miss);

  const exact = real.exact[metric];
  if (exact !== undefined) return [exact];

  if (runner !== undefined && !isKnownRunner) {
    throw new BadInputError(`the baseline of ${name} has no runner "${runner}". ${suggest(runner, labels)}`);
  }
  // With no runner named, the range spans them all.
  const ends = (runner === undefined ? labels : [runner]).flatMap((label) => real.runners[label]?.[metric] ?? []);
  if (ends.length === 0 && metric.startsWith(INSPECTED))
    throw new BadInputError(`the baseline of ${name} has no ${metric}. Check the name.`);
  return ends.length > 0 ? [Math.min(...ends), Math.max(...ends)] : [null];
}

function settingFigure({ name, settings }: Experiment, key: string): Figure {
  const values = [valueAt(settings, pathOfKey(key))].flat();
  // A year takes no thousands separator.
  if (key === 'year') return { kind: 'setting', values: values.map(String) };
  if (values.every((value) => typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean'))
    return { kind: 'setting', values };
  const keys = leavesOf(settings).map(([path]) => writeKeyPath(path));
  const fix = key.startsWith(OF_SITES)
    ? 'Write sites.SITE.COLUMN, with a site and a column of the table of sites.'
    : suggest(key, keys, 'Name a setting such as supervisor.stop.grace.');
  throw new BadInputError(
    `${name} ${values[0] === undefined ? 'does not set' : 'has no single value at'} "${key}". ${fix}`,
  );
}
