/** What the audit looks for. A flow that is over leaves only what it takes to find its writes. */

import { sum } from 'd3-array';
import { dequal } from 'dequal';
import type { FlowWrites } from '../../core/history/events.js';
import type { RequestPlan } from '../../core/world/spec.js';
import type { Masks } from '../../core/world/world.js';
import { onSettled } from '../load/on-settled.js';
import { headerOf, type Route } from '../load/route.js';
import type { RunContext } from '../load/run-context.js';
import type { ConfirmedWrite, Own } from '../load/session.js';
import { hasToken, originOf, stepsAround } from './flow-steps.js';
import type { ReadBack } from './read-back.js';

/** An answered write that its number alone cannot find. */
export interface FlowWrite {
  readonly write: number;
  readonly route: Route;
  readonly serverId: string | undefined;
  /** The request that was given that id. */
  readonly origin: string;
  /** For `audit.each`: its path, and the headers in which the flow differs from the login. */
  readonly path: string | undefined;
  readonly headers: RequestPlan['headers'] | undefined;
}

export class SoughtWrites {
  /** The route of each write that has ended, by its number. Control writes are included. */
  readonly routes: (Route | undefined)[] = [];
  readonly ofFlows = new Map<number, FlowWrite>();
  /** Writes whose id the server later gave to another. Whatever has that id now is not theirs. */
  readonly reused = new Set<number>();
  /** The writes that were found before the control writes. A control write that reuses the id of one makes it no loss. */
  foundBeforeControls: Uint8ClampedArray | undefined;
  /** Set if two routes gave ids that the audit cannot tell apart. */
  ambiguity: string | undefined;
  /** The steps whose flows have a cookie or a token of their own. */
  readonly withOwnSession = new Set<Route>();
  /** In the order of their answers. */
  readonly #answered: number[] = [];
  /** The writes of the flow that was given each record last. */
  readonly #owners = new Map<string, number[]>();
  readonly #recordsOfFlow = new WeakMap<object, Map<string, number[]>>();
  /** With the values of the latest login. */
  readonly #templates = new Map<Route, (own: Own) => RequestPlan>();
  readonly #context: RunContext;
  readonly #readBacks: ReadonlyMap<Route, ReadBack> | undefined;

  constructor(context: RunContext, readBacks: ReadonlyMap<Route, ReadBack> | undefined) {
    this.#context = context;
    this.#readBacks = readBacks;
    context.world.journal.on('logged-in', () => this.#templates.clear());
    onSettled(context, ({ type }, { write }, route) => {
      if (write === undefined) return;
      this.routes[write] = route;
      if (type === 'answered' && !this.needsFlow(route)) this.#answered.push(write);
    });
    context.session.onConfirmed((confirmed, by) => {
      if (!this.withOwnSession.has(confirmed.route) && this.#hasOwnSession(confirmed))
        this.withOwnSession.add(confirmed.route);
      if (!this.needsFlow(confirmed.route)) return;
      if (by === 'load') this.#answered.push(confirmed.write);
      this.#add(confirmed);
    });
  }

  /** Such a write can be looked for only with the values that its flow had after the answer. */
  needsFlow({ step, write }: Route): boolean {
    return step !== undefined && (this.#readBacks !== undefined || write !== undefined);
  }

  #hasOwnSession({ route, flow }: ConfirmedWrite): boolean {
    const read = this.#readBacks?.get(route)?.route ?? route;
    const { path, headers } = read.request;
    return (
      hasToken([path, ...Object.values(headers)].join(' '), stepsAround(this.#context.plan.load, route)) ||
      headerOf({ headers: this.#ownHeaders(read, flow.fill(read)) ?? {} }, 'cookie') !== undefined
    );
  }

  #add({ write, route, id, flow }: ConfirmedWrite): void {
    this.routes[write] = route;
    const readBack = this.#readBacks?.get(route);
    const request = readBack && flow.fill(readBack.route);
    const serverId = readBack?.name === 'id' ? undefined : id;
    const headers = request && this.#ownHeaders(readBack.route, request);
    const origin = originOf(route, stepsAround(this.#context.plan.load, route));
    const added = { write, route, serverId, origin, path: request?.path, headers };
    this.ofFlows.set(write, added);
    if (serverId === undefined) return;

    const record = recordOf(added);
    const records = this.#recordsOfFlow.get(flow) ?? new Map<string, number[]>();
    const [own, owner = []] = [records.get(record), this.#owners.get(record)];
    // A flow that writes to its own record again is given no new id.
    if (own === owner) own.push(write);
    else if (own) this.reused.add(write);
    else {
      const other = this.ofFlows.get(owner[0] ?? 0)?.origin;
      for (const earlier of owner.filter((each) => !this.foundBeforeControls?.[each]))
        if (other === origin) this.reused.add(earlier);
        else
          this.ambiguity ??= `${other} and ${origin} gave the same id, so it cannot tell their writes apart. Either they count in two tables, or a write was lost and its id given again. Keep each write's own address, such as header.location, and read that with audit.each`;
      const writes = [write];
      this.#owners.set(record, writes);
      this.#recordsOfFlow.set(flow, records.set(record, writes));
    }
  }

  /** Undefined if the write cannot be read back. The login's values are those of now, since a new worker needs a new login. */
  requestFor(write: number): RequestPlan | undefined {
    const route = this.routes[write];
    const readBack = route && this.#readBacks?.get(route);
    const own = this.ofFlows.get(write);
    if (!readBack || (route.step && !own)) return undefined;
    const request = this.#filledByLogin(readBack.route, this.#context.session.idOf(write));
    return own?.path ? { ...request, path: own.path, headers: { ...request.headers, ...own.headers } } : request;
  }

  missingFrom(times: Uint8ClampedArray): number {
    return sum(this.#answered, (write) => Number(!times[write]));
  }

  /** The route's answered writes, in the order of their answers. */
  answeredOf(route: Route): number[] {
    return this.#answered.filter((write) => this.routes[write] === route);
  }

  routesMissingFrom(times: Uint8ClampedArray): Route[] {
    const routesOf = (writes: readonly number[]): Route[] =>
      [...new Set(writes.map((write) => this.routes[write]))].flatMap((route) =>
        route && !route.request.stream ? route : [],
      );
    // Another phase may write to the same listing in a way that is stored, which shows that the listing goes on.
    const names = new Set(routesOf(this.#answered.filter((write) => !times[write])).map(({ name }) => name));
    return routesOf(this.#answered).filter(({ name }) => names.has(name));
  }

  /** What the history must hold beyond the numbers of the stored writes. Undefined if every write is known by its number. */
  report(times: Uint8ClampedArray, masks: Masks): FlowWrites | undefined {
    if (!this.#context.plan.load.some(({ routes }) => routes.some((route) => this.needsFlow(route)))) return undefined;
    const missing = this.#answered.filter((write) => !times[write]);
    return {
      unknown: this.routes.flatMap((route, write) =>
        route && this.needsFlow(route) && !this.ofFlows.has(write) ? write : [],
      ),
      serverIds: missing.flatMap((write) => {
        const id = this.ofFlows.get(write)?.serverId;
        return id === undefined ? [] : [[write, masks.id(id)] as const];
      }),
      reused: missing.filter((write) => this.reused.has(write)),
    };
  }

  #filledByLogin(route: Route, id: string): RequestPlan {
    const { session } = this.#context;
    const fill = this.#templates.get(route) ?? session.template(route);
    this.#templates.set(route, fill);
    return fill({ id, n: 1, cookies: session.cookies });
  }

  #ownHeaders(route: Route, { headers }: RequestPlan): RequestPlan['headers'] | undefined {
    const ofLogin = this.#filledByLogin(route, '').headers;
    const own = Object.entries(headers).filter(([name, value]) => !dequal(value, ofLogin[name]));
    return own.length > 0 ? Object.fromEntries(own) : undefined;
  }
}

/** The same for two writes only if one record would answer for both. */
export const recordOf = ({ route, serverId, path }: FlowWrite): string => path ?? `${route.write} ${serverId}`;
