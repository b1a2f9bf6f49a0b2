import type { HistoryEvent, Sink } from './events.js';

const FIRST_LINES = 20_000;
const LAST_LINES = 200;

/** Keeps the start and the end of an endless log, so that a run's folder stays bounded. Each service has its own cap. */
export function withLogCap(sink: Sink): Sink {
  const logs = new Map<string | undefined, { lines: number; readonly last: HistoryEvent[] }>();
  return (event) => {
    if (event.type === 'logged') {
      const log = logs.get(event.service) ?? { lines: 0, last: [] };
      logs.set(event.service, log);
      if (++log.lines > FIRST_LINES) {
        if (log.last.push(event) > LAST_LINES) log.last.shift();
        return;
      }
    }
    if (event.type === 'ended') {
      for (const [service, { lines, last }] of logs) {
        const skipped = lines - FIRST_LINES - last.length;
        if (last[0] && skipped > 0) sink({ type: 'log-skipped', atMs: last[0].atMs, lines: skipped, service });
        for (const line of last) sink(line);
      }
    }
    sink(event);
  };
}
