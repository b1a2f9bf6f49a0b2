import { formatList } from '../core/primitives/format.js';
import type { JudgedExperiment } from './judged-experiment.js';

/** Notices for findings that `absent` lists, and that this kind of experiment or this run could not have reported. */
export function expectationsThatCannotFail(
  { kind, settings, definition: { rules } }: JudgedExperiment,
  findingsNotTried: readonly string[] = [],
): string[] {
  const sections = { expect: settings.expect, 'sim.expect': settings.sim?.expect };
  return Object.entries(sections).flatMap(([key, expected]) => {
    const absent = expected?.findings?.absent ?? [];
    const notice = (codes: readonly string[], why: string): string[] =>
      codes.length > 0 ? [`${key}.findings.absent lists ${formatList(codes)}, ${why}`] : [];
    // A list of most findings, as in the drills of `check`, makes no claim about a stop.
    const listsMost = absent.length > Object.keys(rules).length / 3;
    const foreign = absent.filter((code) => !(code in rules));
    const notTried = listsMost ? [] : absent.filter((code) => findingsNotTried.includes(code));
    return [
      ...notice(foreign, `which "kind: ${kind}" never reports, so that expectation cannot fail`),
      ...notice(notTried, 'but no stop reached the worker, so that expectation was not tested. Add a stop fault'),
    ];
  });
}
