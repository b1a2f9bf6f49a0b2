/** What the kubelet does with a redirect: `RedirectChecker` in its pkg/probe/http, over Go's HTTP client. */

import type { ProbeFailure } from '../../core/history/events.js';

/** Go's client follows no other status. */
export const REDIRECT_STATUSES: readonly number[] = [301, 302, 303, 307, 308];
/** The tenth redirect fails the probe. */
const MOST_REQUESTS = 10;

export interface Hop {
  readonly path: string;
  readonly headers: Readonly<Record<string, string>>;
  /** Counted from 1. */
  readonly number: number;
}

/** The next request, or the probe's result. `origin` is the worker's, and stands for the pod's address. */
export function afterRedirect(origin: string, hop: Hop, location: string): Hop | 'ok' | ProbeFailure {
  const from = new URL(origin + hop.path);
  if (!URL.canParse(location, from.href)) return 'malformed';
  const to = new URL(location, from);
  // The kubelet passes such a probe, with a warning.
  if (to.hostname !== from.hostname) return 'ok';
  if (hop.number >= MOST_REQUESTS) return 'too-many-redirects';
  // The kubelet would go there. Only the worker's own port is the run's to send to.
  if (to.origin !== from.origin) return 'redirect-to-other-port-or-scheme';
  // A Host header of the probe's own is kept only for a relative address.
  const isAbsolute = URL.canParse(location);
  const headers = Object.entries(hop.headers).filter(([name]) => !isAbsolute || name.toLowerCase() !== 'host');
  return { path: to.pathname + to.search, headers: Object.fromEntries(headers), number: hop.number + 1 };
}
