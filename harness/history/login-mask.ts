import type { EventOf, Sink } from './events.js';

/**
 * A worker may log a token before the login's response tells the harness that it is a secret. So log lines are held back
 * until the login is over, and masked then.
 */
export function withLoginMask(sink: Sink, mask: (line: string) => string): Sink {
  let held: EventOf<'logged'>[] | undefined = [];
  const pass = (event: EventOf<'logged'>): void => sink({ ...event, line: mask(event.line) });
  return (event) => {
    if (event.type === 'logged') return held ? void held.push(event) : pass(event);
    if (event.type === 'login-began') held ??= [];
    if (event.type === 'logged-in' || event.type === 'ended') {
      const lines = held ?? [];
      held = undefined;
      for (const line of lines) pass(line);
    }
    sink(event);
  };
}
