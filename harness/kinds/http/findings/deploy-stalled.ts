import type { EventOf } from '../../../core/history/events.js';
import { describeExit, failedToStart } from '../../../core/history/generation.js';
import type { GenerationRecord, History } from '../../../core/history/history.js';
import { formatDuration, pluralise } from '../../../core/primitives/format.js';
import { limitRanOut } from '../../../judge/waiting.js';
import type { ProcessRule } from '../../shared/process/evidence.js';

export const deployStalled: ProcessRule = {
  severity: 'error',
  title: 'A deploy cannot finish, because its new replicas do not get ready',
  cause: 'The new release fails to start, starts too slowly, or fails its readiness check.',
  fix: 'Roll back, and fix the release. Keep unavailable at 0, so that a bad one costs no capacity.',
  detail:
    'Found when no new replica gets ready for worker.ready.timeout. A rolling deploy then leaves the old replicas serving, so ' +
    'no request fails and nothing looks wrong: alert on the deploy itself. A recreate has stopped them all by then.',
  hides: { 'crash-loop': 'symptom', 'restart-storm': 'symptom' },
  timingIndependent: true,
  // A release that exits is broken on any machine. One that is only late may have been kept waiting.
  margin({ history }) {
    const stall = history.all('deploy-ended').find(({ stalled }) => stalled);
    return stall && failedStarts(stall, history).length === 0
      ? limitRanOut(stall.beganMs, stall.atMs, 'during the deploy')
      : undefined;
  },
  adviceFor: ({ plan, history }) => ({
    cause: history.all('deploy-ended').some((deploy) => deploy.stalled && failedStarts(deploy, history).length > 0)
      ? 'The new release exits while starting. Its last lines may say why.'
      : 'The new release fails its readiness check, or needs longer than worker.ready.timeout.',
    ...(plan.faults.every(({ action }) => !('rolling' in action) || action.rolling?.unavailable === 0) && {
      fix: 'Roll back, and fix the release.',
    }),
  }),
  detect({ history }) {
    const stall = history.all('deploy-ended').find(({ stalled }) => stalled);
    if (!stall) return undefined;
    const failed = failedStarts(stall, history);
    const how = failed[0]?.exit
      ? `The new release ${describeExit(failed[0].exit)} while starting, ${pluralise(failed.length, 'time')}`
      : 'The new release did not get ready';
    const old = history.generations.filter(
      ({ replica, upMs, exit }) =>
        !stall.started.includes(replica) && upMs !== undefined && (exit?.atMs ?? Infinity) > stall.atMs,
    );
    return `${how}, and after ${formatDuration(stall.atMs - stall.beganMs)} the deploy had stalled, with ${pluralise(old.length, 'old replica')} still serving.`;
  },
};

const failedStarts = ({ started }: EventOf<'deploy-ended'>, { generations }: History): GenerationRecord[] =>
  generations.filter((generation) => started.includes(generation.replica) && failedToStart(generation));
