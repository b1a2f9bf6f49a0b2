/** Records what a worker does during its stop, for `supervisor.stop.watch`. */

import { recordNow } from '../../core/world/record-now.js';
import type { WorkerPlan } from '../../core/world/spec.js';
import { recordSurvey } from '../../core/world/survey.js';
import type { World } from '../../core/world/world.js';
import type { Generation } from './generation.js';
import { probe } from './probe.js';
import type { Supervisor } from './supervisor.js';

/** Surveys begin this soon after the signal, and the gap doubles, so that a drain of 50 ms is seen too. */
const SURVEY_GAPS_MS = { first: 5, longest: 250 } as const;
const READY_PROBE = { gapMs: 100, timeoutMs: 1000 } as const;
/** The last probe must have ended before the SIGKILL does that for it. */
const BEFORE_KILL_MS = 40;

export function watchStops(world: World, supervisor: Supervisor, graceMs: number, ready: WorkerPlan['ready']): void {
  world.journal.on('signalled', ({ reason }) => {
    if (reason === supervisor.current.stopReason) watchStop(world, supervisor.current, graceMs, ready);
  });
}

function watchStop(world: World, generation: Generation, graceMs: number, ready: WorkerPlan['ready']): void {
  const { clock } = world;
  const whileStopping = (afterMs: number, action: () => void): unknown =>
    clock.after(afterMs, () => generation.running && !generation.pastGrace && action());
  const probeOnce = (purpose: 'ready' | 'last', timeoutMs: number, whenOk?: () => void): void => {
    const sentMs = clock.nowMs();
    probe(world, { ...ready, http: ready.http ?? '/', timeoutMs }, (result) => {
      if (result === 'unsendable') return;
      recordNow(world, 'stop-probed', { generation: generation.number, probe: purpose, sentMs, result });
      if (result === 'ok') whenOk?.();
    });
  };
  const surveyAfter = (gapMs: number): unknown =>
    whileStopping(gapMs, () =>
      recordSurvey(world, 'stopping', () => surveyAfter(Math.min(2 * gapMs, SURVEY_GAPS_MS.longest))),
    );
  const pollReadiness = (): unknown =>
    whileStopping(READY_PROBE.gapMs, () => probeOnce('ready', READY_PROBE.timeoutMs, pollReadiness));

  surveyAfter(SURVEY_GAPS_MS.first);
  if (ready.http !== undefined) pollReadiness();
  if (graceMs > 10 * BEFORE_KILL_MS) whileStopping(graceMs / 2, () => probeOnce('last', graceMs / 2 - BEFORE_KILL_MS));
}
