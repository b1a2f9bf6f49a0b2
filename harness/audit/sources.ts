/** Where an audit reads what is stored. */

import { isAccepted } from '../history/status.js';
import { Excerpt } from '../load/excerpt.js';
import { logIn } from '../load/login/log-in.js';
import type { Route } from '../load/route.js';
import { describeFailure } from '../load/route.js';
import type { RunContext } from '../load/run-context.js';
import { formatDuration } from '../primitives/format.js';
import type { Replica } from '../supervisor/replica-set.js';
import { isServing } from '../supervisor/replica-set.js';
import type { Command } from '../world/launcher.js';
import { sendWithTimeout } from '../world/send-with-timeout.js';
import { recordSurvey } from '../world/survey.js';
import type { World } from '../world/world.js';
import type { AuditPlan } from './schema.js';

/** Passes on everything that is stored, as text in pieces. `failure` is a sentence without its full stop. */
export type Read = (onText: (piece: string) => void, done: (failure?: string) => void) => void;

const WORKER_POLL_MS = 20;

/** Called as the run starts, since the effects file is read as it grows. */
export function readerOf(context: RunContext, { source, timeoutMs }: AuditPlan): Read {
  if (source === 'effects') return effectsReader(context.world);
  return 'command' in source
    ? commandReader(context.world, source.command)
    : httpReader(context, source.route, timeoutMs);
}

function effectsReader(world: World): Read {
  const keys: string[] = [];
  world.journal.on('effect', ({ verb, key }) => verb === 'done' && keys.push(key));
  // A survey has the keeper read the file to its end.
  return (onText, done) =>
    recordSurvey(world, 'end', () => {
      for (const key of keys) onText(`done ${key}\n`);
      done();
    });
}

function commandReader({ processes, journal, masks }: World, command: Command): Read {
  return (onText, done) => {
    const errors = new Excerpt();
    const stopListening = journal.on(
      'logged',
      ({ generation, service, line }) => generation === 0 && !service && errors.add(`${line}\n`),
    );
    processes.runForOutput(command, onText, (failure) => {
      stopListening();
      done(failure === null ? undefined : [failure, errors.shown(masks)].filter(Boolean).join(': '));
    });
  };
}

function httpReader(context: RunContext, route: Route, timeoutMs: number): Read {
  const { world, session } = context;
  const get = (replica: Replica, ...[onText, done]: Parameters<Read>): void => {
    const refusal = new Excerpt();
    sendWithTimeout(replica.world, session.filler(route)(1).request, timeoutMs, {
      readerFor: (status) => ({ text: isAccepted(route, status) ? onText : refusal.add }),
      ended: (end) => done(describeFailure(route, end, refusal.shown(world.masks))),
    });
  };
  let loggedInTo = 1;
  return (onText, done) =>
    withWorker(context, done, (replica) => {
      const { number } = replica.supervisor.current;
      // A session that was kept in memory has gone with its worker.
      if (number === loggedInTo) return get(replica, onText, done);
      loggedInTo = number;
      logIn(
        context,
        replica,
        () => get(replica, onText, done),
        (_, message) => done(`its login failed: ${message.replace(/\.$/, '')}`),
      );
    });
}

/** Waits for a serving worker, and starts one if none will come by itself. */
function withWorker(
  { world: { clock }, plan, replicaSet }: RunContext,
  failed: (why: string) => void,
  use: (replica: Replica) => void,
): void {
  const { timeoutMs } = plan.worker.ready;
  const giveUpMs = clock.nowMs() + timeoutMs;
  let started = false;
  const poll = (): void => {
    const serving = replicaSet.all.findLast(isServing);
    if (serving) {
      use(serving);
      return;
    }
    const allDown = replicaSet.live.every(({ supervisor }) => supervisor.down || supervisor.stopOrdered);
    if (clock.nowMs() >= giveUpMs) {
      failed(`no worker got ready to answer it within ${formatDuration(timeoutMs)}`);
      return;
    }
    if (allDown && !started) {
      const { supervisor } = replicaSet.live[0] ?? {};
      started = true;
      // What a stop has left behind may hold the port.
      supervisor?.current.signal('SIGKILL', 'tree', 'survivors');
      supervisor?.replace(plan.supervisor.stop, () => {});
    }
    clock.after(WORKER_POLL_MS, poll);
  };
  poll();
}
