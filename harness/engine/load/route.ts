import type * as z from 'zod';
import { isAccepted, type StatusRange, statusName } from '../../core/history/status.js';
import { isMapping, type KeyPath } from '../../core/primitives/key-path.js';
import type { ExchangeEnd } from '../../core/world/protocol.js';
import type { RequestPlan, RequestUse, TextOrSecret } from '../../core/world/spec.js';
import { hasPlaceholder } from './placeholders.js';
import type { okStatus, RequestSettings } from './request-schema.js';

/** A request as the experiment describes it, before its placeholders are filled in. */
export interface Route {
  /** Its name in a mix or a flow. */
  readonly name?: string;
  readonly weight: number;
  readonly request: RequestPlan;
  /** The body was written under `json`, where a kept value goes back with its type. */
  readonly isJson: boolean;
  /** Maps the placeholders that stand for `fromEnv` values in a `json` body to their variables. */
  readonly variables: Readonly<Record<string, string>>;
  readonly okStatus: readonly StatusRange[];
  /** Only in a flow. */
  readonly step?: Step;
  /** The kept value by which a step's write is known. */
  readonly write?: string;
}

export interface Step {
  /** The wait before the step. */
  readonly pauseMs: number;
  readonly keep: Readonly<Record<string, string>>;
  /** The step is the write that is known by the flow's `{id}`. */
  readonly storesId: boolean;
}

export function headerOf({ headers }: Pick<RequestPlan, 'headers'>, name: string): TextOrSecret | undefined {
  for (const key in headers) if (key.toLowerCase() === name) return headers[key];
  return undefined;
}

export const isCookie = (header: string): boolean => header.toLowerCase() === 'cookie';

/** Header names differ in case only by accident, so a later one replaces an earlier. */
export function mergedHeaders(...layers: readonly (RequestPlan['headers'] | undefined)[]): RequestPlan['headers'] {
  const entries = layers.flatMap((layer) => Object.entries(layer ?? {}));
  return Object.fromEntries(new Map(entries.map((entry) => [entry[0].toLowerCase(), entry])).values());
}

export function routeOf(
  { path = '/', method = 'GET', headers = {}, body, json }: RequestSettings,
  accepted: z.output<typeof okStatus>,
  sending: Omit<RequestPlan, 'method' | 'path' | 'headers' | 'body'> = { connections: 'fresh' },
): Route {
  const variables: Record<string, string> = {};
  const withPlaceholder = (_: string, value: unknown): unknown => {
    if (!isMapping(value) || Object.keys(value).join() !== 'fromEnv') return value;
    const name = `fromEnv_${Object.keys(variables).length}`;
    variables[name] = String(value.fromEnv);
    return `{${name}}`;
  };
  return {
    weight: 1,
    request: {
      method,
      path,
      headers: json === undefined ? headers : mergedHeaders({ 'Content-Type': 'application/json' }, headers),
      body: json === undefined ? body : JSON.stringify(json, withPlaceholder),
      ...sending,
    },
    isJson: json !== undefined,
    variables,
    okStatus: [accepted].flat().map((status) => (typeof status === 'number' ? { min: status, max: status } : status)),
  };
}

export const onlyReads = (method: string | undefined): boolean => method === 'GET' || method === 'HEAD';

export const carriesId = ({ request: { path, headers, body } }: Pick<Route, 'request'>): boolean =>
  [path, body, ...Object.values(headers)].some((text) => hasPlaceholder(text, 'id'));

export const isWrite = (route: Route): boolean =>
  route.step ? route.step.storesId || route.write !== undefined : carriesId(route);

/** The key path of a route, below that of its phase. */
export const keysOf = ({ name, step }: Route, index: number): KeyPath =>
  step ? ['flow', index] : name === undefined ? [] : ['mix', name];

export const requestLineOf = ({ request }: Route): string => `${request.method} ${request.path.replace(/[?#].*/, '')}`;

export const useOf = ({ request, variables }: Route, path: KeyPath): RequestUse => ({
  path,
  request,
  variables: Object.values(variables),
});

/** For a request that is no part of the load. Undefined if it was answered. `body` is the start of the response. */
export function describeFailure(route: Route, end: ExchangeEnd, body: string): string | undefined {
  const request = requestLineOf(route);
  if ('unsendable' in end) return `${request} could not be sent (${end.unsendable})`;
  if ('cause' in end) return `${request} got no complete response (${end.cause})`;
  return isAccepted(route, end.status)
    ? undefined
    : `${request} answered ${statusName(end.status)}${body && `: ${body}`}`;
}
