/** `audit.each`: asks the worker for every write by itself. */

import { max } from 'd3-array';
import { isAccepted, isRefusal } from '../../core/history/status.js';
import type { ExchangeEnd } from '../../core/world/protocol.js';
import { sendWithTimeout } from '../../core/world/send-with-timeout.js';
import type { RequestPlan } from '../../core/world/spec.js';
import { Excerpt } from '../load/excerpt.js';
import { describeFailure, type Route } from '../load/route.js';
import type { RunContext } from '../load/run-context.js';
import type { Replica } from '../supervisor/replica-set.js';
import { pathOfNoWrite, type ReadBack } from './read-back.js';
import type { Reading, TakeReading } from './reading.js';
import type { SoughtWrites } from './sought-writes.js';
import type { WithWorker } from './with-worker.js';

const MOST_AT_ONCE = 16;
/** The waits before a read that met an error is tried again. */
const RETRY_AFTER_MS = [50, 200, 500];
export const NOT_THERE = [404, 410];
const [ACCEPTED, NO_CONTENT] = [202, 204];

type Trouble = Pick<Reading, 'failure' | 'passes' | 'pending'>;

interface Answer {
  readonly result: 'found' | 'pending' | 'not-there' | 'error';
  readonly status?: number;
  describe(): string;
}

/** A write that was found is not asked for again. */
export function eachReader(
  context: RunContext,
  readBacks: ReadonlyMap<Route, ReadBack>,
  sought: SoughtWrites,
  withWorker: WithWorker,
): TakeReading {
  const { world, plan, session, services } = context;
  const timeoutMs = max(plan.load, (phase) => phase.timeoutMs) ?? 0;
  let found = new Uint8ClampedArray();
  /** A write that was found, of each route that is not yet known to tell it from no write. */
  const unproven = new Map<Route, number>();
  const proven = new Set<Route>();
  /** Where a stored write has a body, a 204 shows none. Elsewhere, a 204 is how the route says that it has the write. */
  const showsRecords = new Set<Route>();
  let isOver = false;
  world.journal.on('audited', () => {
    isOver = true;
  });

  const ask = (
    replica: Replica,
    route: Route,
    request: RequestPlan,
    done: (answer: Answer) => void,
    tries = 0,
  ): void => {
    const body = new Excerpt();
    sendWithTimeout(replica.world, request, timeoutMs, {
      readerFor: (status) => (isAccepted(route, status) ? undefined : { text: body.add, unreadable: body.addProblem }),
      ended(end) {
        const [result, waitMs] = [resultOf(route, end), RETRY_AFTER_MS[tries]];
        const describe = (): string => describeFailure({ ...route, request }, end, body.shown(world.masks)) ?? '';
        if (result !== 'error' || waitMs === undefined || isOver)
          done({ result, status: 'status' in end ? end.status : undefined, describe });
        else world.clock.after(waitMs, () => ask(replica, route, request, done, tries + 1));
      },
    });
  };

  const readAll = (replica: Replica, excerpt: Excerpt, done: (trouble: Trouble) => void): void => {
    let [last, lanes] = [0, MOST_AT_ONCE];
    let trouble: Trouble | undefined;
    let shown = false;
    const successes: { write: number; route: Route; status?: number }[] = [];
    const finish = (): void => {
      let pending: string | undefined;
      for (const { write, route, status } of successes) {
        if (status === ACCEPTED || (status === NO_CONTENT && showsRecords.has(route)))
          pending ??= `GET ${readBacks.get(route)?.route.request.path} still answered ${status} for a write, which does not show that it is stored. Either the write was lost while it waited, or it needs a longer audit.within`;
        else {
          found[write] = 1;
          if (!proven.has(route)) unproven.set(route, write);
        }
      }
      done({ ...trouble, pending });
    };
    const readNext = (): void => {
      while (!trouble && !isOver && ++last < found.length) {
        const write = last;
        const route = sought.routes[write];
        const readBack = route && readBacks.get(route);
        const request = found[write] || sought.reused.has(write) ? undefined : sought.requestFor(write);
        if (!readBack || !request) continue;
        ask(replica, readBack.route, request, (answer) => {
          if (answer.result === 'error') trouble ??= troubleOf(answer);
          else if (answer.result !== 'not-there') {
            successes.push({ write, route, status: answer.status });
            if (answer.result === 'found' && answer.status !== NO_CONTENT) showsRecords.add(route);
          } else if (!shown) {
            shown = true;
            excerpt.add(answer.describe());
          }
          readNext();
        });
        return;
      }
      if (--lanes === 0) finish();
    };
    for (let lane = 0; lane < MOST_AT_ONCE; lane++) readNext();
  };

  /** A route that answers for anything, as a single-page app or a filter does, has found nothing. */
  const askForNoWrite = (replica: Replica, done: (trouble?: Trouble) => void): void => {
    const [[route, write = 0] = []] = unproven;
    const [readBack, request] = [route && readBacks.get(route), sought.requestFor(write)];
    if (!route || !readBack || !request) {
      done();
      return;
    }
    const path = pathOfNoWrite(readBack, request.path, sought.ofFlows.get(write)?.serverId ?? session.idOf(write));
    ask(replica, readBack.route, { ...request, path }, (answer) => {
      if (answer.result === 'found')
        return done({
          failure: `GET ${readBack.route.request.path} answered ${answer.status} for an id that no write has, so it cannot tell what is stored. In audit.each, give a path that answers 404 for such an id, or list the records with audit.http`,
        });
      // Many servers answer an unknown id with 400, 403 or 500, which still tells it from a known one.
      if (answer.status === undefined || isRefusal(answer.status)) return done(troubleOf(answer));
      unproven.delete(route);
      proven.add(route);
      askForNoWrite(replica, done);
    });
  };

  return (excerpt, done) => {
    const times = new Uint8ClampedArray(session.writes + 1);
    times.set(found);
    found = times;
    const finish = (trouble?: Trouble): void =>
      done({ times, missing: sought.missingFrom(times), output: excerpt.shown(world.masks), ...trouble });
    services.revive(() =>
      withWorker(
        (failure) => finish({ failure }),
        (replica) => {
          const release = (trouble?: Trouble): void => {
            // They would hold up the stop of a worker that the audit replaces.
            replica.world.transport.closeIdle();
            finish(trouble);
          };
          readAll(replica, excerpt, (trouble) =>
            trouble.failure ? release(trouble) : askForNoWrite(replica, (later) => release({ ...trouble, ...later })),
          );
        },
      ),
    );
  };
}

function resultOf(route: Route, end: ExchangeEnd): Answer['result'] {
  if (!('status' in end)) return 'error';
  if (isAccepted(route, end.status)) return end.status === ACCEPTED ? 'pending' : 'found';
  return NOT_THERE.includes(end.status) ? 'not-there' : 'error';
}

function troubleOf({ status, describe }: Answer): Trouble {
  const passes = isRefusal(status);
  const fix = passes
    ? 'Raise audit.timeout'
    : 'Only 404 and 410 say that a write is not stored. Check audit.each and audit.headers';
  return { failure: `${describe().replace(/\.$/, '')}. ${fix}`, passes };
}
