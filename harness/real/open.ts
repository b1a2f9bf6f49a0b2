import { randomBytes } from 'node:crypto';
import { tmpdir } from 'node:os';
import { resolve } from 'node:path';
import type { ProcessExperiment } from '../experiment/experiment.js';
import type { Journal } from '../history/journal.js';
import { replicasStarted } from '../kinds/http/schema.js';
import { reservePorts } from '../os/ports.js';
import type { HelperWorld, OpenWorld } from '../world/world.js';
import { KeeperClient } from './keeper/client.js';
import { checkPort } from './preflight.js';
import { RealWorld } from './real-world.js';
import { secretTexts } from './secrets.js';
import { fixedPort } from './variables.js';

/** `meanwhile` is done while the keeper starts, and before the world's clock does. */
export async function openRealWorld(
  experiment: ProcessExperiment,
  journal: Journal,
  meanwhile?: () => Promise<void>,
): Promise<OpenWorld & HelperWorld> {
  const { worker, services } = experiment;
  const fixed = fixedPort(experiment)?.port;
  if (fixed !== undefined) await checkPort(experiment, fixed);
  const portCount = experiment.balanced ? replicasStarted(experiment.settings) : 1;
  const reserved = await reservePorts(services.length + portCount);
  const free = reserved.map(({ port }) => port);
  const ports = fixed === undefined ? free.slice(services.length) : [fixed];
  const id = randomBytes(8).toString('hex');
  const scratchDir = resolve(tmpdir(), `exitdrill-${id}`);
  const servicePorts = Object.fromEntries(services.map(({ name }, index) => [name, free[index] ?? 0]));
  let keeper: KeeperClient | undefined;
  try {
    keeper = new KeeperClient({
      envMarker: `EXITDRILL_RUN_${id}`,
      scratchDir,
      env: process.env,
      effects: worker.effects,
      listens: worker.listens,
      reports: 'fixture' in worker.program,
      secrets: secretTexts(experiment),
      awaited: awaitedTexts(experiment),
    });
    const [{ HttpTransport }] = await Promise.all([
      import('../protocols/http1/transport.js'),
      meanwhile?.(),
      keeper.started,
    ]);
    const transports = ports.map((port) => new HttpTransport(port));
    // The ports of a deploy stay reserved until their replicas are spawned.
    for (const { release } of reserved.slice(0, services.length + worker.replicas)) release();
    return new RealWorld(experiment, journal, keeper, transports, { scratchDir, servicePorts }, reserved);
  } catch (error) {
    for (const { release } of reserved) release();
    await keeper?.close();
    throw error;
  }
}

function awaitedTexts({ worker, services, faults }: ProcessExperiment): string[] {
  const ofFaults = faults.map(({ trigger }) => (trigger.on === 'log' ? trigger.text : undefined));
  const texts = [worker.ready.log, ...services.map(({ readyLog }) => readyLog), ...ofFaults];
  return [...new Set(texts.filter((text) => text !== undefined))];
}
