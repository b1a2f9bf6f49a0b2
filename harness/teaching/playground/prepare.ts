import { dequal } from 'dequal';
import { withoutExpectations } from '../../commands/search/range.js';
import { numbered } from '../../commands/search/sweep.js';
import type { Override } from '../../core/config/overrides.js';
import { BadInputError, isValid } from '../../core/primitives/bad-input.js';
import { leavesOf, pathOfKey, valueAt } from '../../core/primitives/key-path.js';
import { suggest } from '../../core/primitives/suggest.js';
import type { Metrics } from '../../judge/metric.js';
import { assess } from '../../kinds/experiment/evaluate.js';
import type { ExecuteOptions } from '../../kinds/experiment/execute.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import { withValues } from '../../kinds/experiment/parse.js';
import { shown } from '../../kinds/experiment/shown.js';
import { defaultVariations, readControl, statedKeys } from './controls.js';
import { metricsToShow, metricToPredict } from './metrics.js';
import { experimentFor, simulate } from './play.js';
import type { Control, PlayedExperiment } from './playground.js';

/** A run with more events is not waited for when the page is written. */
const MOST_EVENTS_AHEAD = 20_000;
/** An axis much longer than the first run would leave that run a sliver. */
const LONGEST_AXIS_TIMES = 2.5;

export interface PlayedSource {
  /** Reads the experiment's file, as `run --set` would. */
  read(overrides: readonly Override[]): Experiment;
  readonly variations: readonly string[];
  /** By default, a loss that the controls move. */
  readonly predicted?: string;
}

export async function prepareExperiment({ read, variations, predicted }: PlayedSource): Promise<PlayedExperiment> {
  const experiment = read(withoutExpectations());
  const { name, settings, definition } = experiment;
  const own = await sample(experiment);
  const atEnds = (control: Control): Experiment[] =>
    (control.form === 'choice' ? control.values : [control.values[0], control.values.at(-1)]).map((end) =>
      variedExperiment(read, experiment, control.key, end?.value),
    );
  const controls =
    variations.length > 0
      ? variations.map((variation) => readControl(variation, experiment))
      : defaultVariations(experiment)
          .map((variation) => readControl(variation, experiment))
          .filter((control) => isValid(() => atEnds(control)));
  const twice = controls.find(({ key }, index) => controls.findIndex((other) => other.key === key) < index);
  if (twice) throw new BadInputError(`--vary names ${twice.key} twice for ${name}. Keep one.`);
  if (controls.length === 0)
    throw new BadInputError(
      `${name} states no setting that makes a slider. Name one, as in --vary supervisor.stop.grace=50ms..500ms.`,
    );

  const others = await Promise.all(controls.map((control) => Promise.all(atEnds(control).map(sample))));
  const lengthsMs = [own, ...others.flat()]
    .map(({ endMs }) => endMs)
    .filter((endMs) => endMs <= own.endMs * LONGEST_AXIS_TIMES);
  const samples = {
    own: own.metrics,
    byControl: others.map((runs) => runs.filter(({ isWhole }) => isWhole).map(({ metrics }) => metrics)),
  };
  const expected = Object.keys({
    ...read([]).settings.expect,
    ...(valueAt(read([]).settings, ['sim', 'expect']) as object),
  });
  const metric = predicted ?? metricToPredict(experiment, expected, samples);
  const label = Object.hasOwn(definition.metrics, metric) ? definition.metrics[metric]?.label : undefined;
  if (!label)
    throw new BadInputError({
      place: { source: '--predict' },
      message: `${name} has no metric "${metric}". ${suggest(metric, Object.keys(definition.metrics))}`,
    });
  return {
    name,
    description: shown(experiment).settings.description ?? undefined,
    settings: shown(experiment).settings,
    controls: controls.map((control) => shownControl(control, experiment)),
    fixed: statedKeys(experiment)
      .filter((key) => !controls.some((control) => control.key === key))
      .map((key) => ({
        key,
        values: leavesOf(valueAt(settings, pathOfKey(key))).map(([, value]) => value as string | number | boolean),
      })),
    metrics: metricsToShow(experiment, metric, expected, samples),
    predicted: { metric, label },
    axisMs: Math.max(...lengthsMs),
  };
}

/** The page applies a value to settings that are already merged. That must give what `run --set` gives. */
function variedExperiment(
  read: PlayedSource['read'],
  { name, settings }: Experiment,
  key: string,
  value: unknown,
): Experiment {
  const place = { source: `--vary ${key}, for ${name}` };
  const varied = read([...withoutExpectations(), { path: pathOfKey(key), value, place }]);
  if (!dequal(varied.settings, experimentFor({ name, settings, values: { [key]: value } }).settings))
    throw new BadInputError({
      place,
      message: 'changes other settings too, which the page cannot follow. Give each value an experiment of its own.',
    });
  return varied;
}

/** A page is published, and the simulator has no use for a secret. */
function shownControl(control: Control, { name, dir, settings, secrets }: Experiment): Control {
  const path = pathOfKey(control.key);
  if (control.form !== 'choice') return control;
  const values = control.values.map((each, index) => {
    const varied = withValues({ name, dir, settings, secrets }, { [control.key]: each.value });
    const value = valueAt(shown(varied).settings, path);
    return dequal(value, valueAt(varied.settings, path)) ? each : { text: numbered(value, index), value };
  });
  return { ...control, values };
}

async function sample(experiment: Experiment): Promise<{ endMs: number; isWhole: boolean; metrics: Metrics }> {
  const history = await simulate(experiment, bounded());
  const { metrics } = assess(experiment, history);
  return { endMs: history.endMs, isWhole: history.ending?.reason !== 'interrupted', metrics };
}

function bounded(): Pick<ExecuteOptions, 'signal' | 'onEvent'> {
  const enough = new AbortController();
  let events = 0;
  return { signal: enough.signal, onEvent: () => ++events > MOST_EVENTS_AHEAD && enough.abort() };
}
