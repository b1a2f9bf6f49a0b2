import * as z from 'zod';
import type { EventOf } from '../../core/history/events.js';
import { parseExactJson } from '../../core/primitives/exact-json.js';
import type { Masks } from '../../core/world/world.js';
import type { Prepared } from '../shared/process/start.js';
import type { JobsPlan } from './plan.js';
import { OWN_METRIC } from './schema.js';

const MOST_METRICS = 100;
const LONGEST_OUTPUT = 16 * 2 ** 20;
const NOT_JSON = 'its output is not JSON';

const ids = z.array(z.union([z.string(), z.number()]).transform(String)).default([]);

const view = z.strictObject({
  failed: ids,
  cancelled: ids,
  waiting: z.number().min(0).optional(),
  metrics: z
    .record(z.string().regex(OWN_METRIC), z.union([z.number(), z.boolean(), z.null()]))
    .refine((metrics) => Object.keys(metrics).length <= MOST_METRICS, `has more than ${MOST_METRICS}`)
    .default({}),
});

type Inspection = Omit<EventOf<'inspected'>, 'type' | 'atMs'>;

/** Runs the inspect command, if there is one, and records what it printed. */
export function inspect({ world, services, refuse }: Prepared, plan: JobsPlan, done: () => void): void {
  const { inspect: command, expectedMetrics } = plan;
  if (!command) {
    done();
    return;
  }
  let output = '';
  const keep = (text: string): void => {
    if (output.length <= LONGEST_OUTPUT) output += text;
  };
  services.revive(() =>
    world.processes.runForOutput(command, keep, (exitFailure) => {
      const failure =
        exitFailure ??
        (output.length > LONGEST_OUTPUT && `its command printed more than ${LONGEST_OUTPUT / 2 ** 20} MiB`);
      const seen = failure
        ? `${failure}. Its output may say why.`
        : readInspection(output, world.masks, expectedMetrics);
      if (typeof seen === 'string') return refuse(['inspect'], seen);
      world.journal.record({ type: 'inspected', atMs: world.clock.nowMs(), ...seen });
      done();
    }),
  );
}

/** What the inspect command printed, with no secret in it, or what is wrong with that. */
export function readInspection(output: string, masks: Masks, expectedMetrics: readonly string[]): Inspection | string {
  const seen = parse(output);
  if (typeof seen === 'string') {
    // The parser's message quotes a few characters, which may be part of a secret and too few to be masked afterwards.
    const ofMasked = seen.startsWith(NOT_JSON) ? parse(masks.text(output)) : seen;
    return typeof ofMasked === 'string'
      ? masks.text(ofMasked)
      : `${NOT_JSON}: a secret in it is not escaped. Escape it.`;
  }
  const nameOf = (name: string): string =>
    expectedMetrics.includes(name) ? name : masks.text(name).replaceAll('*', '_');
  return {
    ...seen,
    failed: seen.failed.map(masks.id),
    cancelled: seen.cancelled.map(masks.id),
    metrics: Object.fromEntries(Object.entries(seen.metrics).map(([name, value]) => [nameOf(name), value])),
  };
}

function parse(output: string): Inspection | string {
  const fix =
    'Print one object such as {"failed": ["7"], "waiting": 0, "metrics": {"rows": 20}}, and anything else to standard error.';
  try {
    const { data, error } = view.safeParse(parseExactJson(output.trim()));
    return (
      data ??
      `its output does not fit: ${[error.issues[0]?.path.join('.'), error.issues[0]?.message].filter(Boolean).join(': ')}. ${fix}`
    );
  } catch (error) {
    return `${NOT_JSON}: ${(error as Error).message}. ${fix}`;
  }
}
