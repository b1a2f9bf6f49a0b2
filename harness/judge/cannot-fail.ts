import type { Experiment } from '../experiment/experiment.js';
import type { Expectations } from '../experiment/schema/expect.js';
import type { KindName } from '../experiment/vocabulary.js';
import { PROCESS_FINDINGS } from '../jobs/assess.js';
import { QUEUE_RULES } from '../models/queue/findings.js';
import { SCHEDULE_RULES } from '../models/schedule/findings.js';
import { HTTP_RULES, ITEM_RULES } from './diagnose.js';
import { formatList } from './wording.js';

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
