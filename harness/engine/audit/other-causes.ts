/** A write may be missing and not lost: its own flow removed it, or only a forgotten session could see it. */

import type { ControlWrite } from '../../core/history/events.js';
import { sendWithTimeout } from '../../core/world/send-with-timeout.js';
import { logIn } from '../load/login/log-in.js';
import { type Route, requestLineOf } from '../load/route.js';
import type { Replica } from '../supervisor/replica-set.js';
import { type Auditor, tryControlWrites } from './control-writes.js';
import { hasToken, removerOf, stepsAround } from './flow-steps.js';
import { NOT_THERE } from './read-each.js';
import type { Reading } from './reading.js';
import type { AuditPlan } from './schema.js';

export interface OtherCause {
  /** The audit's failure, unless the cause is ruled out. */
  readonly doubt: string;
  ruleOut(controls: readonly ControlWrite[], done: (isRuledOut: boolean) => void): void;
}

const READ_THE_STORE = 'Read the store with audit.command, or with a path that needs no such session';

const has = (controls: readonly ControlWrite[], { name }: Route, ...results: ControlWrite['result'][]): boolean =>
  controls.some(({ route, result }) => route === name && results.includes(result));

/** `hadFault`: something happened that could have ended a session. */
export function otherCauses(
  auditor: Auditor,
  { source }: AuditPlan,
  reading: Reading,
  hadFault: boolean,
): OtherCause[] {
  const { context, sought } = auditor;
  const routes = sought
    .routesMissingFrom(reading.times)
    .filter((route) => sought.answeredOf(route).some((write) => !reading.times[write]));
  const causes = routes.flatMap((route) => removal(auditor, route));
  if (!hadFault || source === 'effects' || 'command' in source) return causes;
  for (const route of routes.filter((each) => sought.withOwnSession.has(each)))
    causes.push(sessionOfFlow(auditor, route, reading, 'each' in source ? source.each.get(route)?.route : undefined));
  if (context.plan.login.length > 0) causes.push(sessionOfLogin(auditor, routes, reading));
  return causes;
}

/** Gives the first doubt that stays. */
export function firstDoubt(
  [cause, ...rest]: readonly OtherCause[],
  controls: readonly ControlWrite[],
  done: (doubt?: string) => void,
): void {
  if (!cause) done();
  else cause.ruleOut(controls, (isRuledOut) => (isRuledOut ? firstDoubt(rest, controls, done) : done(cause.doubt)));
}

function removal({ context }: Auditor, route: Route): OtherCause | [] {
  const remover = removerOf(route, stepsAround(context.plan.load, route));
  if (!remover) return [];
  return {
    doubt: `it missed writes of ${route.name}, and did not see that a whole flow leaves its write in place. Either ${remover.name} (${requestLineOf(remover)}) removes the write, or the audit does not read it. Put write on a step whose record stays, or end the flow before that step`,
    ruleOut: (controls, done) => done(has(controls, route, 'listed', 'displaces', 'same-id')),
  };
}

/** `readBack` is undefined for a listing, which is read with no flow's session. */
function sessionOfFlow(
  { context: { plan, replicaSet }, sought, withWorker }: Auditor,
  route: Route,
  { times }: Reading,
  readBack: Route | undefined,
): OtherCause {
  const steps = stepsAround(plan.load, route);
  const answered = sought.answeredOf(route);
  return {
    doubt: `it missed writes of ${route.name}, whose flows have sessions of their own. Either those writes are lost, or they are stored and only a session that is gone could see them. ${READ_THE_STORE}`,
    ruleOut(controls, done) {
      const unseen = answered.find((write) => !times[write] && !sought.reused.has(write));
      if (unseen === undefined) return done(true);
      if (!readBack) return done(has(controls, route, 'listed', 'displaces'));
      // A path that finds nothing, even for a new session, is judged as a wrong path.
      if (has(controls, route, 'unlisted') && !answered.some((write) => times[write])) return done(true);
      // The worker still knows a session that is older than those of the missing writes.
      if (unseen !== answered[0] && times[answered[0] ?? 0] && replicaSet.all.length === 1) return done(true);
      const control = sought.requestFor(sought.routes.lastIndexOf(route));
      const headers = sought.requestFor(unseen)?.headers;
      if (!control || !headers || hasToken(readBack.request.path, steps)) return done(false);
      // A route that hides no record from that session has hidden none of the missing ones.
      const timeoutMs = Math.max(...plan.load.map((phase) => phase.timeoutMs));
      withWorker(
        () => done(false),
        ({ world }) =>
          sendWithTimeout(world, { ...control, headers, connections: 'fresh' }, timeoutMs, {
            ended: (end) => done('status' in end && !NOT_THERE.includes(Number(end.status)) && end.status < 500),
          }),
      );
    },
  };
}

/** A write that the next login sees too belongs to the account, and not to one session. */
function sessionOfLogin(auditor: Auditor, routes: readonly Route[], reading: Reading): OtherCause {
  return {
    doubt: `it missed writes of an earlier login, and did not see that a new login finds such writes. Either they are lost, or they are stored and only a session that is gone could see them. ${READ_THE_STORE}`,
    ruleOut(controls, done) {
      const listed = routes.filter((route) => has(controls, route, 'listed'));
      if (listed.length === 0) return done(controls.length > 0);
      const afterWrites = (replica: Replica, then: () => void): void =>
        logIn(auditor.context, replica, then, () => done(false));
      tryControlWrites({ ...auditor, afterWrites }, listed, reading, (later) =>
        done(listed.every((route) => has(later, route, 'listed'))),
      );
    },
  };
}
