import { formatList } from '../primitives/format.js';
import type { JudgedExperiment } from './checks.js';
import type { Expectations } from './expect-schema.js';

/** A notice for each list of absent findings that names one which this kind of experiment never reports. */
export function expectationsThatCannotFail({ kind, settings, definition }: JudgedExperiment): string[] {
  const sections: Record<string, Expectations | undefined> = {
    expect: settings.expect,
    'sim.expect': settings.sim?.expect,
  };
  return Object.entries(sections).flatMap(([key, expected]) => {
    const foreign = (expected?.findings?.absent ?? []).filter((code) => !(code in definition.rules));
    return foreign.length > 0
      ? `${key}.findings.absent lists ${formatList(foreign)}, which "kind: ${kind}" never reports, so that expectation cannot fail`
      : [];
  });
}
