/** What a worker did through the outage of a service, and how long it took to work again. */

import type { History } from '../../../../core/history/history.js';
import { formatDuration } from '../../../../core/primitives/format.js';
import { type Outage, outagesIn } from '../../../../engine/services/outages.js';
import { exitedByItself } from '../fell-to.js';
import { outageBehindExit } from '../service-blame.js';
import { outageBehindFailedStart } from './starts.js';

/** In the order in which they are told apart: a worker that exits fails its work too. */
export const CONDUCT = {
  exited: (service: string) => `exited without ${service}`,
  'waited-to-start': (service: string) => `waited for ${service} to start`,
  started: (service: string) => `started without ${service}`,
  failed: (service: string) => `failed work without ${service}`,
  'failed-after': (service: string) => `failed work once ${service} was back`,
  waited: (service: string) => `waited for ${service}`,
  unaffected: (service: string) => `worked on without ${service}`,
  idle: (service: string) => `had too little work while ${service} was away`,
} as const;
export type Conduct = keyof typeof CONDUCT;

export interface Recovery {
  readonly outage: Outage;
  readonly conduct: Conduct;
  /** From the service's return until work succeeded again. Absent if the run ended first. */
  readonly tookMs?: number;
}

/** What a kind knows of its work, from the start of an outage until `nextMs`, when the next begins. */
export type WorkThrough = (outage: Outage, nextMs: number) => Pick<Recovery, 'conduct' | 'tookMs'>;

/** Each outage takes a pass over all the work, and a sentence. */
const MOST_OUTAGES = 3;

/** One for each outage that ended, unless the run has many. */
export function recoveriesIn(history: History, workThrough: WorkThrough): Recovery[] {
  const faulted = new Set(history.all('fault-fired').map(({ service }) => service));
  const outages = outagesIn(history).filter(({ service }) => faulted.has(service));
  if (outages.length > MOST_OUTAGES) return [];
  return outages.flatMap((outage) => {
    if (outage.toMs > history.endMs) return [];
    const nextMs = outages.find(({ fromMs }) => fromMs >= outage.toMs)?.fromMs ?? Infinity;
    const { conduct, tookMs } = workThrough(outage, nextMs);
    return { outage, conduct: conductOfProcess(outage, history) ?? conduct, tookMs };
  });
}

function conductOfProcess(outage: Outage, history: History): Conduct | undefined {
  const exited = history.generations.some(
    (generation) =>
      outageBehindFailedStart(generation, history) === outage ||
      (generation.exit && exitedByItself(generation, history) && outageBehindExit(generation.exit, history) === outage),
  );
  if (exited) return 'exited';
  const [first] = history.generations;
  if (!first || first.spawnedMs < outage.fromMs || first.spawnedMs >= outage.toMs) return undefined;
  if ((first.upMs ?? Infinity) >= outage.toMs) return 'waited-to-start';
  return (history.all('phase-began')[0]?.atMs ?? Infinity) >= outage.toMs ? 'started' : undefined;
}

/** Whether the outage made any difference to the worker, so that there was something to recover from. */
export const wasAffected = ({ conduct }: Pick<Recovery, 'conduct'>): boolean =>
  conduct !== 'unaffected' && conduct !== 'idle';

/** For the summary of a run. */
export function describeRecoveries(recoveries: readonly Recovery[]): string {
  return recoveries
    .map((recovery) => {
      const { outage, conduct, tookMs } = recovery;
      const after =
        wasAffected(recovery) && tookMs !== undefined
          ? `, and worked again ${formatDuration(tookMs)} after ${outage.service} was back`
          : '';
      return `The worker ${CONDUCT[conduct](outage.service)}${after}.`;
    })
    .join(' ');
}

/** Whether a new worker did no better than the one that had not recovered. */
export const newWorkerFailsAlike = (history: History): boolean =>
  history.all('new-worker-tried').some(({ failsAlike }) => failsAlike);

export function whyRecoveryIsUnknown(history: History): string | undefined {
  const service = outagesIn(history).at(-1)?.service;
  return newWorkerFailsAlike(history) && history.all('new-worker-began')[0]?.failing === 'requests'
    ? `requests still failed after ${service} was back, and a new worker failed alike. So ${service} has lost something that any worker needs, such as a session or what prepare made, or the outage has left its data in a state that no worker can use`
    : undefined;
}
