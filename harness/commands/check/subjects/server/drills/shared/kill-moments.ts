/** Chooses the few steps of a first start at which a kill is most likely to leave something half done. */

import { greatest, transpose } from 'd3-array';
import type { History } from '../../../../../../core/history/history.js';
import type { KillMoment } from '../../server-timings.js';

type Step = { readonly atMs: number; readonly label: string };

/** An exchange that changes nothing. */
const READS =
  /^\w+: (connect|log in|prepare |(SELECT|SHOW|BEGIN|GET|HEAD|HGET\w*|EXISTS|PING|INFO|HELLO|AUTH|CLIENT)\b[^,]*$)/;
const OF_A_LOCK = /lock|dirty|\.pid\b/i;
/** Nothing holds the worker at a change to a file, so a state that passes sooner than this is not worth a run. */
const KILL_TAKES_MS = 2;
const SHARES = [1 / 2, 3 / 4, 1 / 4, 1];

/** Counted from 1, the most telling first: before the longest pause, at the first lock, and then spread over the start. */
function tellingSteps(steps: readonly Step[], canKillAfter: (step: Step, next?: Step) => boolean): number[] {
  const changing = steps.flatMap((step, index) =>
    canKillAfter(step, steps[index + 1]) ? { ...step, number: index + 1 } : [],
  );
  const picks = [
    greatest(changing.slice(0, -1), (step) => (changing[changing.indexOf(step) + 1]?.atMs ?? 0) - step.atMs),
    changing.find(({ label }) => OF_A_LOCK.test(label)),
    ...SHARES.map((share) => changing[Math.ceil(share * changing.length) - 1]),
  ];
  return [...new Set(picks.flatMap((step) => step?.number ?? []))];
}

export const momentsInFiles = (history: History): KillMoment[] =>
  tellingSteps(history.all('data-changed'), ({ atMs }, next) => (next?.atMs ?? Infinity) - atMs >= KILL_TAKES_MS).map(
    (changes) => ({ changes }),
  );

/** From a run that was killed at its first exchange, and whose second start is thus a first one. */
export function momentsInExchanges(history: History): KillMoment[] {
  const fromMs = history.generations[1]?.spawnedMs ?? Infinity;
  const toMs = history.requests.first?.sentMs ?? Infinity;
  const steps = history.all('step').filter(({ atMs }) => atMs > fromMs && atMs < toMs);
  return tellingSteps(steps, ({ label }) => !READS.test(label)).flatMap((exchanges) =>
    exchanges > 1 ? { exchanges } : [],
  );
}

/** One of each in turn. */
export function interleaved(a: readonly KillMoment[], b: readonly KillMoment[]): KillMoment[] {
  return [...new Set([...transpose<KillMoment>([a, b]).flat(), ...a, ...b])];
}
