import { formatDuration } from '../primitives/format.js';
import type { Service, WorldNeeds } from '../world/spec.js';
import type { World } from '../world/world.js';

/** Starts services in order, each once the last is ready. Calls `failed` if a service is late or ever exits. */
export function startServices(
  { clock, journal, processes }: World,
  { services, worker: { ready } }: Pick<WorldNeeds, 'services' | 'worker'>,
  failed: (service: Service, why: string) => void,
  done: () => void,
): void {
  const start = (index: number): void => {
    const service = services[index];
    if (!service) {
      done();
      return;
    }
    const awaited = new Set([
      'listen on the port in PORT',
      ...(service.readyLog === undefined ? [] : [`log "${service.readyLog}"`]),
    ]);
    const [listening, logging] = awaited;
    const timer = clock.after(ready.timeoutMs, () =>
      failed(
        service,
        `it did not ${[...awaited].join(' or ')} within ${formatDuration(ready.timeoutMs)}. Pass it {port}, or raise worker.ready.timeout.`,
      ),
    );
    const seen = (what = ''): void => {
      if (!awaited.delete(what) || awaited.size > 0) return;
      timer.cancel();
      start(index + 1);
    };
    journal.on('logged', ({ line, service: source }) => {
      if (source === service.name && service.readyLog !== undefined && line.includes(service.readyLog)) seen(logging);
    });
    processes.startService(
      service,
      () => seen(listening),
      (how) => failed(service, `${how}. Mend it; the log has what it said.`),
    );
  };
  start(0);
}
