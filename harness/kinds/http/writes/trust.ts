import type { History } from '../../../core/history/history.js';
import type { LazyList } from '../../../core/primitives/lazy-list.js';
import { memoise } from '../../../core/primitives/memoise.js';
import { lowest } from '../../../core/primitives/statistics.js';
import { READ_EVERY_RECORD } from '../../../engine/audit/next-page.js';
import type { Write } from '../../../engine/audit/writes.js';
import { writesIn } from '../../../engine/audit/writes.js';
import { lostWrites } from './lost.js';

/** With fewer writes than this, that all of them are repeated says nothing about the audit's format. */
const LEAST_TO_SUSPECT_FORMAT = 3;

/** Why the audit's counts cannot be believed, so that a wrong query is never reported as lost data. */
export const whyAuditIsUntrusted = memoise((history: History): string | undefined => {
  const [audited] = history.all('audited');
  if (!audited) return undefined;
  const gave = audited.output === '' ? 'It gave no output' : `It gave: ${audited.output}`;
  const writes = writesIn(history);
  if (!writes) return `the audit failed: ${audited.failure?.replace(/\.$/, '')}${audited.output && `. ${gave}`}`;

  const routes = new Map<string | undefined, { once: number; found: number; repeatedUnretried: number }>();
  for (const { request, timesStored, retried } of writes) {
    const counts = routes.get(request.route) ?? { once: 0, found: 0, repeatedUnretried: 0 };
    routes.set(request.route, counts);
    counts.once += Number(timesStored === 1);
    counts.found += Number(timesStored > 0);
    counts.repeatedUnretried += Number(timesStored > 1 && !retried);
  }
  for (const [route, { once, found, repeatedUnretried }] of routes) {
    const ids = route === undefined || routes.size === 1 ? "the run's ids" : `the ids of ${route}`;
    const lost = lostWrites(history).filter(({ write }) => write.request.route === route);
    const controls = audited.controls?.flatMap((each) => (each.route === route ? each.result : [])) ?? [];
    const seesNewWrites = controls.includes('listed');
    const missedControl = !seesNewWrites && controls.includes('unlisted');
    const isNamed = lost.first?.write.serverId !== undefined;
    if (lost.some(({ write }) => write.reused) && (controls.length === 0 || controls.includes('same-id')))
      return `the server gave one id to several writes${controls.length > 0 ? ', even where no fault came' : ''}, so the id may not tell them apart. Keep a value that does. If ids count within a cart or a user, put that in the path of audit.each`;
    if (lost.first && controls.includes('displaces'))
      return `the audit lists only the newest records: one more write pushed an older one out of it. ${READ_EVERY_RECORD}. ${gave}`;
    // Unlike a listing of {id}, these have many ways to find nothing, so only a control write that they find clears them.
    const needsControl = isNamed || audited.readBack || lost.some(({ fellTo }) => fellTo === 'none');
    if (lost.first && found === 0 && (missedControl || (!seesNewWrites && needsControl))) {
      const mistake = audited.readBack
        ? 'audit.each is not the path of a write'
        : `it does not list ${isNamed ? "the server's ids" : 'what {id} is stored in'}, whole and as text`;
      return `the audit found none of ${ids}${missedControl || !(isNamed || audited.readBack) ? ', even where no fault came' : ''}. Either ${mistake}, or nothing is stored. ${gave}`;
    }
    if (
      lost.first &&
      missedControl &&
      !lacksOnlyRelease(history, writes) &&
      !listsLaterWrite(
        writes,
        lost.map(({ write }) => write),
      )
    )
      return `the audit found only the first of ${ids}, and missed a later write that no fault followed. ${audited.readBack ? 'Either audit.each reads other records with the same ids, or the worker has stopped storing' : `It may stop at a first page. ${READ_EVERY_RECORD}`}. ${gave}`;
    if (once === 0 && repeatedUnretried >= LEAST_TO_SUSPECT_FORMAT)
      return `the audit found every one of ${ids} more than once, even those that were sent once. Either it lists {id} twice for one record, or every write is repeated. ${gave}`;
  }
  return undefined;
});

/** Whether just the writes of a deploy's new replicas are missing. A page would end there only by chance. */
function lacksOnlyRelease(history: History, writes: LazyList<Write>): boolean {
  const started = history.all('deploy-ended').flatMap((deploy) => deploy.started);
  return !writes.some(({ request: { outcome, replica = 1 }, timesStored }) => {
    const [isOfRelease, isMissing] = [started.includes(replica), timesStored === 0];
    return outcome === 'answered' && isOfRelease !== isMissing;
  });
}

/** A first page cannot hold a write that was sent after a missing one of its route had been answered. */
function listsLaterWrite(writes: LazyList<Write>, lost: LazyList<Write>): boolean {
  const firstLostMs = lowest(lost.map(({ request }) => request.endedMs)) ?? Infinity;
  const route = lost.first?.request.route;
  return writes.some(
    ({ request, timesStored }) => timesStored > 0 && request.route === route && request.sentMs > firstLostMs,
  );
}

/** The writes of a run whose audit can be believed. */
export const trustedWrites = (history: History): LazyList<Write> | undefined =>
  whyAuditIsUntrusted(history) === undefined ? writesIn(history) : undefined;
