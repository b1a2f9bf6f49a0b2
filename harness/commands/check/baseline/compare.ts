/** The drills' errors beside the accepted ones. docs/check.md has the rules. */

import { errorName, errorsIn } from '../../../judge/baseline/error-names.js';
import type { KnownFinding } from '../../../kinds/experiment/names.js';
import type { Drill } from '../drill.js';
import { type Drilled, type DrillResult, findingsOf } from '../drill-result.js';
import { drillsNamed } from '../find-drill.js';
import { SUBJECTS } from '../subjects/index.js';
import { errorsOf, evidenceOn, isSameFault } from './evidence.js';
import type { Entry } from './file.js';
import { TRIES } from './repeat.js';

type Result = Drilled & { readonly drill: Drill };

const ranIn = (results: readonly DrillResult[]): Result[] => results.flatMap((each) => ('run' in each ? each : []));
const isControl = (name: string): boolean =>
  Object.values(SUBJECTS).some(({ drills: [control] }) => control.name === name);
const isOrdinaryStop = (name: string): boolean => drillsNamed(name).some((drill) => drill.isOrdinaryStop);

function stateOf(entry: Entry, results: readonly DrillResult[]): 'steady' | 'at-times' | 'gone' | 'unknown' {
  const result = ranIn(results).find((each) => each.drill.name === entry.drill);
  const evidence = result?.tries.map((run) => evidenceOn(entry, result.drill, run)) ?? [];
  if (evidence.includes('shown')) return evidence.includes('absent') ? 'at-times' : 'steady';
  return evidence.filter((each) => each === 'absent').length >= TRIES ? 'gone' : 'unknown';
}

const isGone = (entry: Entry, results: readonly DrillResult[]): boolean =>
  !entry.intermittent && stateOf(entry, results) === 'gone';

/**
 * The names under which the entries accept this error in this drill. Any drill can meet what needs no fault, or only an
 * ordinary stop. In any other drill, the same code is new harm.
 */
function acceptedNames(
  error: KnownFinding,
  drill: Drill,
  entries: readonly Entry[],
  results: readonly DrillResult[],
): string[] {
  const holdsHere = (entry: Entry): boolean =>
    entry.drill === drill.name ||
    (!isControl(drill.name) && (isControl(entry.drill) || isOrdinaryStop(entry.drill)) && !isGone(entry, results));
  const fitting = entries.filter((entry) => isSameFault(entry.code, error) && holdsHere(entry));
  return [...new Set(fitting.map(({ about }) => errorName({ code: error.code, about })))];
}

/** An error that rules out the other drills cannot be accepted, since the check would pass with nothing tried. */
const canBeAccepted = ({ drill, ...ran }: Result): boolean => !isControl(drill.name) || !drill.rulesOut?.(drill, ran);

/** The results with the accepted errors marked, and those of `before` that are gone. */
export function against(entries: readonly Entry[], results: readonly DrillResult[], before = entries): DrillResult[] {
  return results.map((result) => {
    if (!('run' in result)) return result;
    const { drill, run } = result;
    const errors = canBeAccepted(result) ? errorsOf(run) : [];
    const accepted = errors.flatMap((error) => acceptedNames(error, drill, entries, results));
    const gone = before.filter((entry) => entry.drill === drill.name && isGone(entry, results)).map(errorName);
    if (accepted.length + gone.length === 0) return result;
    const marked = { ...run, policy: { ...run.policy, drill: { ...run.policy.drill, accepted, gone } } };
    return { ...result, run: marked, findings: findingsOf(marked) };
  });
}

/** The entries whose drills did not run, or could not tell. */
export const notCompared = (entries: readonly Entry[], results: readonly DrillResult[]): Entry[] =>
  entries.filter((entry) => !entry.intermittent && stateOf(entry, results) === 'unknown');

/** An entry that has only a code gives way to those that say what its drill found the error to be about. */
function narrowed(entry: Entry, results: readonly DrillResult[]): Entry[] {
  const tries = ranIn(results).find(({ drill }) => drill.name === entry.drill)?.tries ?? [];
  const found = tries.flatMap(errorsOf).flatMap(({ code, about = [] }) => (code === entry.code ? about : []));
  return entry.about === undefined && found.length > 0 ? found.map((about) => ({ ...entry, about })) : [entry];
}

/** What `--accept` stores: the entries that are not known to be gone, and the errors that those do not cover. */
export function updated(before: readonly Entry[], results: readonly DrillResult[]): Entry[] {
  const entries = before.flatMap((entry) => (isGone(entry, results) ? [] : narrowed(entry, results)));
  // In an inconclusive run, the machine may be the cause.
  for (const { drill, tries } of ranIn(results))
    for (const error of tries.filter(({ result }) => result.verdict === 'fail').flatMap(errorsOf)) {
      const names = acceptedNames(error, drill, entries, results);
      const fresh = names.includes(error.code)
        ? []
        : errorsIn(error).filter((each) => !names.includes(errorName(each)));
      entries.push(...fresh.map((each) => ({ ...each, drill: drill.name })));
    }
  return entries.map((entry) => (stateOf(entry, results) === 'at-times' ? { ...entry, intermittent: true } : entry));
}
