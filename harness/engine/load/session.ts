import { mapDefined } from '../../core/primitives/amounts.js';
import type { CookieJar } from '../../core/world/protocol.js';
import type { RequestPlan, TextOrSecret } from '../../core/world/spec.js';
import type { World } from '../../core/world/world.js';
import { bodyEscape, compile, type Fill } from './placeholders.js';
import { headerOf, isCookie, isWrite, mergedHeaders, type Route } from './route.js';
import { writeIds } from './write-ids.js';

/** A request with its placeholders filled in. */
export interface Filled {
  readonly request: RequestPlan;
  /** The number in its `{id}`. */
  readonly write?: number;
}

/** What the client of a run knows: the values and cookies of its login, and the ids that it has given out. */
export class Session {
  readonly values = new Map<string, string>();
  /** The same values, with those of cookies still percent-encoded, as a Cookie header needs them. */
  readonly valuesAsSent = new Map<string, string>();
  /** Undefined before a login. */
  cookies: CookieJar | undefined;
  /** How many ids have been given out. */
  writes = 0;
  readonly #world: Pick<World, 'variable'>;
  readonly #idOf: (write: number) => string;

  constructor(world: Pick<World, 'runId' | 'variable'>) {
    this.#world = world;
    this.#idOf = writeIds(world.runId);
    this.values.set('run', world.runId.slice(-12));
  }

  /** Returns a function that makes the route's requests, with the values that are known now. It takes the value of `{n}`. */
  filler(route: Route): (n: number) => Filled {
    const { request } = route;
    const secrets = Object.entries(route.variables).map(
      ([name, variable]) => [name, this.#world.variable(variable)] as const,
    );
    const values = new Map([...this.values, ...secrets]);
    const path = compile(request.path, values, encodeURIComponent);
    const contentType = this.#textOf(headerOf(request, 'content-type'));
    const body = mapDefined(request.body, (text) => compile(text, values, bodyEscape(contentType, text)));
    const headers = this.#headersOf(request, values);
    const writes = isWrite(route);

    const fill = (n: number): Filled => {
      const write = writes ? ++this.writes : undefined;
      const id = write === undefined ? '' : this.#idOf(write);
      const filled = <Fixed>(part: Fixed | Fill): Fixed | string =>
        typeof part === 'function' ? (part as Fill)(id, n) : part;
      const filledHeaders: Record<string, TextOrSecret> = {};
      for (const [name, value] of headers) filledHeaders[name] = filled(value);
      const made = { ...request, path: filled(path), headers: filledHeaders, body: filled(body) };
      return { request: this.#withCookies(made), write };
    };
    const parts = [path, body, ...headers.map(([, value]) => value)];
    if (this.cookies || parts.some((part) => typeof part === 'function')) return fill;
    const same = fill(0);
    return () => same;
  }

  #headersOf(request: RequestPlan, values: ReadonlyMap<string, string>): (readonly [string, TextOrSecret | Fill])[] {
    const inCookie = new Map([...values, ...this.valuesAsSent]);
    return Object.entries(request.headers).map(([name, value]) => [
      name,
      typeof value === 'string' ? compile(value, isCookie(name) ? inCookie : values, String) : value,
    ]);
  }

  /** The jar is asked for each request, since its cookies depend on the path and the time. */
  #withCookies(request: RequestPlan): RequestPlan {
    const ofJar = this.cookies?.headerFor(request.path);
    if (!ofJar) return request;
    const own = this.#textOf(headerOf(request, 'cookie'));
    return { ...request, headers: mergedHeaders(request.headers, { Cookie: own ? `${own}; ${ofJar}` : ofJar }) };
  }

  #textOf(value: TextOrSecret | undefined): string | undefined {
    return typeof value === 'object' ? this.#world.variable(value.fromEnv) : value;
  }
}
