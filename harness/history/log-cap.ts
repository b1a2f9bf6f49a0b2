import type { HistoryEvent, Sink } from './events.js';

const FIRST_LINES = 20_000;
const LAST_LINES = 200;

/** Keeps the start and the end of an endless log, so that a run's folder stays bounded. */
export function withLogCap(sink: Sink): Sink {
  const last: HistoryEvent[] = [];
  let lines = 0;
  return (event) => {
    if (event.type === 'logged' && ++lines > FIRST_LINES) {
      if (last.push(event) > LAST_LINES) last.shift();
      return;
    }
    if (event.type === 'ended' && last[0]) {
      const skipped = lines - FIRST_LINES - last.length;
      if (skipped > 0) sink({ type: 'log-skipped', atMs: last[0].atMs, lines: skipped });
      for (const line of last) sink(line);
    }
    sink(event);
  };
}
