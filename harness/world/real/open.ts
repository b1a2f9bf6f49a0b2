import { randomBytes } from 'node:crypto';
import { tmpdir } from 'node:os';
import { resolve } from 'node:path';
import type { ProcessExperiment } from '../../experiment/experiment.js';
import { replicasStarted } from '../../experiment/schema/http.js';
import type { Journal } from '../../history/journal.js';
import type { HelperWorld, OpenWorld } from '../world.js';
import { KeeperLink } from './keeper/link.js';
import { secretTexts } from './launch.js';
import { freePort } from './ports.js';
import { checkPort } from './preflight.js';
import { RealWorld } from './real-world.js';

/** `meanwhile` is done while the keeper starts, and before the world's clock does. */
export async function openRealWorld(
  experiment: ProcessExperiment,
  journal: Journal,
  meanwhile?: () => Promise<void>,
): Promise<OpenWorld & HelperWorld> {
  const { worker, services } = experiment;
  if (worker.port !== undefined) await checkPort(experiment, worker.port);
  // Asked for together, so that no two are the same.
  const portCount = experiment.balanced ? replicasStarted(experiment.settings) : 1;
  const free = await Promise.all(Array.from({ length: services.length + portCount }, freePort));
  const ports = worker.port === undefined ? free.slice(services.length) : [worker.port];
  const id = randomBytes(8).toString('hex');
  const scratchDir = resolve(tmpdir(), `exitdrill-${id}`);
  const servicePorts = Object.fromEntries(services.map(({ name }, index) => [name, free[index] ?? 0]));
  const keeper = new KeeperLink({
    mark: `EXITDRILL_RUN_${id}`,
    scratchDir,
    effects: worker.effects,
    listens: worker.listens,
    secrets: secretTexts(experiment),
  });
  try {
    const [{ HttpTransport }] = await Promise.all([import('./http/transport.js'), meanwhile?.(), keeper.started]);
    const transports = ports.map((port) => new HttpTransport(port));
    return new RealWorld(experiment, journal, keeper, transports, { scratchDir, servicePorts });
  } catch (error) {
    await keeper.close();
    throw error;
  }
}
