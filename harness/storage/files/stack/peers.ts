/** The names and the ports that the services have in a run. */

import { leavesOf } from '../../../core/primitives/key-path.js';
import { addressedBy, type Stack } from './choose.js';
import { addressesIn, lacksPort } from './find-addresses.js';
import { storePortOf } from './known-images.js';
import { healthCheckOf, mainPortOf } from './listening.js';
import type { Notes } from './notes.js';
import type { ComposeService } from './service.js';

export interface Peer {
  readonly service: ComposeService;
  /** Its name in the experiment. The app has none. */
  readonly name?: string;
  /** Its main port in the container. Absent for a service that does not listen. */
  readonly port?: number;
  /** Another program expects it on that port, and cannot be told a free one. */
  readonly keepsPort: boolean;
}

/** Only root may listen below it. */
const FIRST_OPEN_PORT = 1024;

/** The app comes first. */
export function peersOf({ app, services, tasks }: Stack): [Peer, ...Peer[]] {
  const addresses = [app, ...services, ...tasks].flatMap((client) =>
    client.env.flatMap(({ name, text }) =>
      addressesIn(text, name).map((address) => ({
        ...address,
        client,
        lacksPort: address.form === 'bare' && lacksPort(name, client.env),
      })),
    ),
  );
  const names = new Set<string>();
  const others = services.map((service) => {
    let name = service.name
      .replace(/\W/g, '_')
      .replace(/^(?![A-Za-z])/, 's')
      .slice(0, 60);
    while (names.has(name)) name += '_';
    names.add(name);
    const asked = addresses.filter(({ host, client }) => client !== service && service.hosts.includes(host));
    // A queue's worker often shares the app's Dockerfile, and its EXPOSE.
    const listens =
      [app, ...services].some((client) => addressedBy(client, [service]).length > 0) ||
      ['ports', 'expose'].some((key) => service.node.has(key)) ||
      (storePortOf(service.base) ?? healthCheckOf(service)?.url) !== undefined;
    const ofAddress = asked.find(({ port }) => port !== undefined)?.port;
    const port =
      ofAddress ?? (asked.some(({ scheme }) => scheme === 'http') ? 80 : listens ? mainPortOf(service) : undefined);
    return { service, name, port, keepsPort: asked.some((each) => each.lacksPort) };
  });
  const isCalled = services.some((each) => addressedBy(each, [app]).length > 0);
  return [{ service: app, port: mainPortOf(app), keepsPort: isCalled }, ...others];
}

/** A preset, or a program that is told its port, gets a free one. Any other keeps that of its container, if it can. */
export function portChooser(notes: Notes): (peer: Peer, launch?: object) => { port?: number } {
  const owners = new Map<number, string>();
  return ({ service, port, keepsPort }, launch) => {
    const isTold = !launch || leavesOf(launch).some(([, text]) => /\{port\}|\$\{?PORT\b/.test(String(text)));
    if (isTold && !keepsPort) return {};
    if (port !== undefined && port >= FIRST_OPEN_PORT && !owners.has(port)) {
      owners.set(port, service.name);
      return { port };
    }
    const why =
      port === undefined
        ? 'the files name no port for it'
        : `its port ${port} ${owners.has(port) ? `is also that of ${owners.get(port)}` : 'needs root'}`;
    if (keepsPort)
      notes.add(
        'outside',
        service,
        `${why}, so it gets a free one, and a client that expects the usual one misses it.`,
      );
    else notes.add('check', service, `${why}, so it must listen on the one in PORT. If it cannot, add port: NUMBER.`);
    return {};
  };
}
