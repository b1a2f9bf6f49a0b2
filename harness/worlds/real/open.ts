import { randomBytes } from 'node:crypto';
import { tmpdir } from 'node:os';
import { resolve } from 'node:path';
import type { Journal } from '../../core/history/journal.js';
import type { WorldSpec } from '../../core/world/spec.js';
import type { OpenWorld } from '../../core/world/world.js';
import { fixtureOf } from '../../engine/launchers/fixture/launcher.js';
import { reservePorts } from '../os/ports.js';
import { copyDataFolder } from './data-folder.js';
import { enginesFor } from './images.js';
import { KeeperClient } from './keeper/client.js';
import { presetsOfRun } from './launch.js';
import { checkPort } from './preflight.js';
import { loadProtocol } from './protocol.js';
import { RealWorld } from './real-world.js';
import { Relay } from './relay/relay.js';
import { secretTexts } from './secrets.js';
import { writeSeeds } from './seeds.js';
import { fixedPort } from './variables.js';
import { warmUp } from './warm-up.js';

/** The load generator warms up while the keeper starts, and before the world's clock does. */
export async function openRealWorld(spec: WorldSpec, journal: Journal): Promise<OpenWorld> {
  const { worker, services } = spec;
  const engines = enginesFor(spec);
  const fixed = fixedPort(spec)?.port;
  if (fixed !== undefined) await checkPort(spec, fixed);
  for (const { name, port } of services)
    if (port !== undefined) await checkPort(spec, port, ['services', name, 'port']);
  const reserved = await reservePorts(services.length + spec.workerPorts);
  const free = reserved.map(({ port }) => port);
  const ports = fixed === undefined ? free.slice(services.length) : [fixed];
  const id = randomBytes(8).toString('hex');
  const scratchDir = resolve(tmpdir(), `exitdrill-${id}`);
  const servicePorts = Object.fromEntries(services.map(({ name, port }, index) => [name, port ?? free[index] ?? 0]));
  const relays = spec.relayed.map((name) => new Relay(name, servicePorts[name] ?? 0));
  let keeper: KeeperClient | undefined;
  try {
    keeper = new KeeperClient({
      envMarker: `EXITDRILL_RUN_${id}`,
      scratchDir,
      serviceFolders: presetsOfRun(spec, scratchDir).map(({ preset, instance }) => ({
        dir: instance.dir,
        cleanUp: preset.cleanUp?.(instance),
      })),
      env: process.env,
      effects: worker.effects,
      engines: [...new Set(engines.values())],
      pollsSeldom: spec.besideOthers ?? false,
      reports: fixtureOf(worker.program) !== undefined,
      secrets: secretTexts(spec),
      awaited: spec.awaitedTexts,
    });
    const [protocol] = await Promise.all([
      loadProtocol(spec),
      ...relays.map((relay) => relay.listen()),
      warmUp(spec.phases, spec.worker.protocol.name, spec.hasFlows),
      keeper.started.then(() => writeSeeds(spec, scratchDir)),
    ]);
    await copyDataFolder(spec, scratchDir);
    const transports = ports.map((port) => protocol.open(port));
    // The ports of a deploy stay reserved until their replicas are spawned.
    for (const { release } of reserved.slice(0, services.length + worker.replicas)) release();
    const relayPorts = Object.fromEntries(relays.map(({ service, port }) => [service, port]));
    const endpoints = { scratchDir, servicePorts, relayPorts, engines };
    return new RealWorld(spec, journal, keeper, transports, endpoints, reserved, relays);
  } catch (error) {
    for (const { release } of reserved) release();
    for (const relay of relays) relay.close();
    await keeper?.close();
    throw error;
  }
}
