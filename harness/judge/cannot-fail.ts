import type { Experiment } from '../experiment/experiment.js';
import type { KindName } from '../experiment/names.js';
import { PROCESS_FINDINGS } from '../kinds/jobs/assess.js';
import { QUEUE_RULES } from '../kinds/queue/findings/index.js';
import { SCHEDULE_RULES } from '../kinds/schedule/findings/index.js';
import { formatList } from '../primitives/format.js';
import { HTTP_RULES, ITEM_RULES } from './diagnose.js';
import type { Expectations } from './expect-schema.js';

const codesOf = (kind: KindName): readonly string[] =>
  ({
    http: Object.keys(HTTP_RULES),
    jobs: [...PROCESS_FINDINGS, ...Object.keys(ITEM_RULES)],
    queue: Object.keys(QUEUE_RULES),
    schedule: Object.keys(SCHEDULE_RULES),
  })[kind];

/** A notice for each list of absent findings that names one which this kind of experiment never reports. */
export function expectationsThatCannotFail({ kind, settings }: Experiment): string[] {
  const sections: Record<string, Expectations | undefined> = {
    expect: settings.expect,
    'sim.expect': 'sim' in settings ? settings.sim.expect : undefined,
  };
  return Object.entries(sections).flatMap(([key, expected]) => {
    const foreign = (expected?.findings?.absent ?? []).filter((code) => !codesOf(kind).includes(code));
    return foreign.length > 0
      ? `${key}.findings.absent lists ${formatList(foreign)}, which "kind: ${kind}" never reports, so that expectation cannot fail`
      : [];
  });
}
