/** Where each figure of a lesson comes from. */

import type { Experiment } from '../../experiment/experiment.js';
import type { History } from '../../history/history.js';
import type { SiteRow } from '../../judge/assessment.js';
import type { Baseline } from '../../judge/baseline/baseline.js';
import { nonDefaultSettings, settingChanges } from '../../judge/baseline/non-default-settings.js';
import { saidToVary } from '../../judge/baseline/tolerance.js';
import { INSPECTED, type Metrics, type MetricValue, OF_SITES } from '../../judge/metric.js';
import { BadInputError } from '../../primitives/bad-input.js';
import { readKeyPath, valueAt } from '../../primitives/key-path.js';
import { suggest } from '../../primitives/suggest.js';
import { type Locale, writeNumber } from '../../timeline/locales.js';
import { markdownText } from '../markdown-text.js';
import type { Marker } from './markers.js';
import { MissedExpectationsError, missedByBaseline } from './missed-expectations.js';

export interface Simulation {
  readonly history: History;
  readonly metrics: Metrics;
  readonly sites?: readonly SiteRow[];
  /** Metrics that come out differently when a process takes less or more time to start. */
  readonly movedByStartup: readonly string[];
}

/** A lesson's data. Each method may throw a BadInputError, and `simulation` a MissedExpectationsError. */
export interface Sources {
  experiment(name: string): Experiment;
  simulation(experiment: Experiment): Promise<Simulation>;
  baseline(experiment: Experiment): Baseline | undefined;
}

export interface LessonFigure {
  readonly text: string;
  readonly dependsOnStartup: boolean;
}

export async function figureOf(
  experiment: Experiment,
  figure: string,
  { real }: Marker,
  sources: Sources,
  locale: Locale,
): Promise<LessonFigure> {
  const names = Object.keys(experiment.definition.metrics);
  const ofSite = figure.startsWith(OF_SITES) && !real && figure in (await sources.simulation(experiment)).metrics;
  if (!names.includes(figure) && !figure.startsWith(INSPECTED) && !ofSite) {
    if (typeof (valueAt(experiment.settings, [figure]) ?? {}) === 'object' && !figure.includes('.')) {
      throw new BadInputError(`"${figure}" is not a metric. ${suggest(figure, [...names, 'timeline'])}`);
    }
    return { text: setting(experiment, figure, locale), dependsOnStartup: false };
  }
  const metric = figure;
  const declared = saidToVary(metric, experiment);
  if (real) {
    const values = accepted(experiment, metric, sources.baseline(experiment), real.runner);
    return {
      text: [...new Set(values.map((value) => writeValue(value, locale)))].join('–'),
      dependsOnStartup: declared,
    };
  }
  const { metrics, movedByStartup } = await sources.simulation(experiment);
  return {
    text: writeValue(metrics[metric] ?? null, locale),
    dependsOnStartup: declared || movedByStartup.includes(metric),
  };
}

/** The value of an exact metric, or the two ends of a range. The current machine makes no difference. */
function accepted(
  experiment: Experiment,
  metric: string,
  baseline: Baseline | undefined,
  runner: string | undefined,
): MetricValue[] {
  const { name } = experiment;
  const real = baseline?.real;
  if (!real) throw new BadInputError(`${name} has no real baseline. Run \`exitdrill accept ${name}\`.`);
  if (settingChanges(real.settings, nonDefaultSettings(experiment, 'real')).length > 0) {
    throw new BadInputError(`the real baseline of ${name} is stale. Run \`exitdrill accept ${name}\`.`);
  }
  const labels = Object.keys(real.runners);
  const isKnownRunner = runner !== undefined && labels.includes(runner);
  const missed = missedByBaseline(experiment, real, isKnownRunner ? [runner] : labels);
  if (missed.length > 0) throw new MissedExpectationsError(`the real baseline of ${name}`, experiment, missed);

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

function setting({ name, settings }: Experiment, key: string, locale: Locale): string {
  const values = [valueAt(settings, readKeyPath(key) ?? [key])].flat();
  if (values.some((value) => value === undefined || typeof value === 'object')) {
    throw new BadInputError(`${name} has no single value at "${key}". Name a setting such as supervisor.stop.grace.`);
  }
  const write = (value: unknown): string => {
    if (typeof value !== 'string') return writeValue(value as MetricValue, locale);
    const [, amount, unit] = /^([\d.]+)(\/?[a-zA-Z]+)$/.exec(value) ?? [];
    return amount
      ? `${writeNumber(Number(amount), locale)}${unit?.startsWith('/') ? '' : ' '}${unit}`
      : markdownText(value);
  };
  return values.map(write).join(', ');
}

function writeValue(value: MetricValue, locale: Locale): string {
  if (typeof value === 'boolean') return value ? locale.words.yes : locale.words.no;
  return value === null ? '–' : writeNumber(value, locale);
}
