/** Per-replica metrics of a run behind a balancer. */

import { groups } from 'd3-array';
import { unavailableSpans } from '../../core/history/generation.js';
import type { History } from '../../core/history/history.js';
import { OUTCOMES } from '../../core/history/request-table.js';
import type { Span } from '../../core/primitives/span.js';
import { tally } from '../../core/primitives/statistics.js';
import { firedType } from '../../engine/faults/registry.js';
import type { Row } from '../../judge/assessment.js';

/** How many replicas were ready and not stopping, in each span from the start of load to the end. */
export function readySpans(history: History): (Span & { readonly ready: number })[] {
  const { generations, endMs } = history;
  const loadedMs = history.all('phase-began')[0]?.atMs ?? endMs;
  const changes = generations.flatMap((generation) => {
    const { readyMs, stopping, exit } = generation;
    const untilMs = (stopping ?? exit)?.atMs ?? endMs;
    if (readyMs === undefined || untilMs <= readyMs) return [];
    return [
      { atMs: readyMs, by: 1 },
      ...unavailableSpans(generation, untilMs).flatMap(({ fromMs, toMs }) => [
        { atMs: fromMs, by: -1 },
        { atMs: toMs, by: 1 },
      ]),
      { atMs: untilMs, by: -1 },
    ];
  });
  let ready = 0;
  return [{ atMs: 0, by: 0 }, ...changes.sort((a, b) => a.atMs - b.atMs)].flatMap(({ atMs, by }, index) => {
    ready += by;
    const [fromMs, toMs] = [Math.max(atMs, loadedMs), changes[index]?.atMs ?? endMs];
    return toMs > fromMs ? [{ fromMs, toMs, ready }] : [];
  });
}

export function replicaRows(history: History): Row[] {
  const counts = tally(history.requests.map(({ replica, outcome }) => `${replica} ${outcome}`));
  const deploys = history.all('fault-fired').filter((fault) => firedType(fault).replacesReplicas);
  return groups(history.generations, ({ replica }) => replica).map(([replica, generations]) => {
    const [answered = 0, rejected = 0, dropped = 0] = OUTCOMES.map((outcome) => counts.get(`${replica} ${outcome}`));
    return {
      replica,
      release: 1 + deploys.filter(({ atMs }) => atMs <= (generations[0]?.spawnedMs ?? 0)).length,
      sent: answered + rejected + dropped,
      answered,
      rejected,
      dropped,
      restarts: generations.filter(({ decided }) => decided?.decision === 'restart').length,
    };
  });
}
