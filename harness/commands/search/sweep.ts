import { dequal } from 'dequal';
import { stringify } from 'yaml';
import { LIMITS } from '../../core/config/limits.js';
import { type Override, readOverride } from '../../core/config/overrides.js';
import { BadInputError } from '../../core/primitives/bad-input.js';
import { pathOfKey, valueAt, writeKeyPath } from '../../core/primitives/key-path.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import { shown } from '../../kinds/experiment/shown.js';

/** One row of a sweep: a value for each varied key. */
export interface Point {
  readonly overrides: readonly Override[];
  /** The varied values as text, by key. */
  readonly values: Readonly<Record<string, string>>;
}

/** Every combination of the values in `key.path=a,b,c`. The last key changes fastest. */
export function grid(variations: readonly string[]): Point[] {
  const axes = variations.map(readAxis);
  const keys = axes.map(([first]) => writeKeyPath(first?.path ?? []));
  const twice = keys.find((key, index) => keys.indexOf(key) < index);
  if (twice) throw new BadInputError(`--vary names ${twice} twice. List all its values in one --vary.`);
  const size = axes.reduce((product, axis) => product * axis.length, 1);
  if (size > LIMITS.sweepPoints) {
    throw new BadInputError(
      `This sweep has ${size} points, over the limit of ${LIMITS.sweepPoints}. List fewer values.`,
    );
  }

  const combinations = axes.reduce<Override[][]>(
    (rows, axis) => rows.flatMap((row) => axis.map((value) => [...row, value])),
    [[]],
  );
  return combinations.map((overrides) => ({
    overrides,
    values: Object.fromEntries(overrides.map(({ path, value }) => [writeKeyPath(path), asText(value)])),
  }));
}

/** The values are read as one YAML list, so a value may itself be a list or a mapping. */
function readAxis(variation: string): Override[] {
  const { path, value, place } = readOverride(variation.replace(/=(.*)$/s, '=[$1]'), { source: `--vary ${variation}` });
  if (!Array.isArray(value) || value.length === 0) {
    throw new BadInputError({
      place,
      message: 'lists no values. Write supervisor.stop.grace=50ms,500ms, for example.',
    });
  }
  return value.map((one) => ({ path, value: one, place }));
}

/** A point's values without their secrets. A masked value is told from the others of its key by its number. */
export function shownValues(experiment: Experiment, { values }: Point, points: readonly Point[]): Point['values'] {
  const entries = Object.entries(values).map(([key, text]) => {
    const path = pathOfKey(key);
    const masked = valueAt(shown(experiment).settings, path);
    if (dequal(masked, valueAt(experiment.settings, path))) return [key, text];
    const all = [...new Set(points.map((point) => point.values[key]))];
    return [key, numbered(masked, all.indexOf(text))];
  });
  return Object.fromEntries(entries);
}

export const numbered = (masked: unknown, index: number): string => `${asText(masked)} #${index + 1}`;

export function asText(value: unknown): string {
  return typeof value !== 'object'
    ? String(value)
    : stringify(value, { collectionStyle: 'flow', schema: 'failsafe', customTags: ['null'], lineWidth: 0 }).trim();
}
