/** The sentences about a hunt that the terminal and the page share. */
import { stringify } from 'yaml';
import type { WorldName } from '../../core/history/events.js';
import { formatDuration, formatList, formatNumber, pluralise, sentence } from '../../core/primitives/format.js';
import type { Counterexample, HuntSummary } from '../../kinds/experiment/hunt-summary.js';

export function describeTrials({
  goal,
  seed,
  shard,
  steps,
  coverage,
  trials: { held, failed, unclear },
}: HuntSummary): string {
  const outcomes = [
    `${formatNumber(held)} met the goal`,
    ...(failed > 0 ? [`${formatNumber(failed)} missed it`] : []),
    ...(unclear > 0 ? [`${formatNumber(unclear)} gave no clear answer`] : []),
  ];
  const total = held + failed + unclear;
  const runs = total > 0 ? ` Of ${pluralise(total, 'run')} with faults, ${formatList(outcomes)}.` : '';
  const chosen = [
    (!steps || coverage.length > 0) && `seed ${seed}`,
    shard && `shard ${shard.index}/${shard.of}`,
  ].filter(Boolean);
  return `Goal: ${formatList(goal)}.${chosen.length > 0 ? ` ${sentence(chosen.join(', '))}` : ''}${runs}`;
}

/** Lines of YAML. */
export function counterexampleLines({ faults, settings }: Counterexample): string[] {
  const flow = (fault: object): string => stringify(fault, { collectionStyle: 'flow', lineWidth: 0 }).trim();
  return [
    'faults:',
    ...faults.map((fault) => `  - ${flow(fault)}`),
    ...Object.entries(settings).flatMap(([key, value]) => (value === null ? [] : `${key}: ${value}`)),
  ];
}

export function describeRepeats({ repeats: { failed, of }, shrunk }: Counterexample, world: WorldName): string {
  const again =
    of === 0
      ? 'It failed once, and there was no time to run it again.'
      : world === 'simulated' && failed === of
        ? 'In the simulated world it fails every time.'
        : `Run again, it failed ${failed} of ${pluralise(of, 'time')}.`;
  return `${again}${shrunk ? '' : ' The search for a simpler one was cut short: raise --budget.'}`;
}

/** For a hunt that found nothing. Undefined if no fault was tried. */
export function describeLimits({ coverage, workMs }: HuntSummary): string | undefined {
  return coverage.length === 0
    ? undefined
    : `No fault broke the goal, though one at another moment still might. The widest gap is the longest part of the ${formatDuration(workMs)} of work in which that fault was never tried. ` +
        'A bug that is open for less time may have been missed. So may one that needs several faults, or a long time without any.';
}
