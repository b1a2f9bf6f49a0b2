import { mapDefined } from '../../core/primitives/amounts.js';
import type { CookieJar } from '../../core/world/protocol.js';
import type { RequestPlan, TextOrSecret } from '../../core/world/spec.js';
import type { World } from '../../core/world/world.js';
import { type Kept, keptText } from './keep/kept-values.js';
import { bodyEscape, compile, type Fill, type LookUp, pathOfAddress } from './placeholders.js';
import { headerOf, isCookie, isWrite, mergedHeaders, type Route } from './route.js';
import { writeIds } from './write-ids.js';

/** A request with its placeholders filled in. */
export interface Filled {
  readonly request: RequestPlan;
  /** The number of its write. */
  readonly write?: number;
}

/** What one request, or one flow, has of its own. */
export interface Own {
  readonly id: string;
  readonly n: number;
  readonly kept?: ReadonlyMap<string, Kept>;
  readonly cookies: CookieJar | undefined;
}

/** A write of a flow that was answered. */
export interface ConfirmedWrite {
  readonly write: number;
  readonly route: Route;
  /** The kept value that the step's `write` names. Undefined for a write that is known by `{id}`. */
  readonly id: string | undefined;
  /** Fills in any request with the flow's values and cookies. All writes of a flow have the same object. */
  readonly flow: { fill(route: Route): RequestPlan };
}

/** A flow that is `tried` beside the load is not counted, but the server gives it ids too. */
type Writer = 'load' | 'tried';

/** How a kept value is written in one place of a request. */
type Form = (kept: Kept) => string;

const inPath: Form = ({ value }) => encodeURIComponent(value);
const asPath: Form = ({ value, fromPath }) => pathOfAddress(value, fromPath);
const inHeader: Form = ({ value }) => value;
const inCookie: Form = ({ asSent }) => asSent;
const asJson: Form = ({ value, isText }) => (isText ? JSON.stringify(value) : value);

const OWN_VALUES = new Map<string, Fill<Own>>([
  ['id', ({ id }) => id],
  ['n', ({ n }) => String(n)],
]);

/** What the client of a run knows: the values and cookies of its login, and the writes that it has numbered. */
export class Session {
  readonly kept = new Map<string, Kept>();
  /** Undefined before a login. */
  cookies: CookieJar | undefined;
  /** How many writes have been numbered. */
  writes = 0;
  /** How many flows have been tried beside the load. */
  tries = 0;
  readonly idOf: (write: number) => string;
  readonly #world: Pick<World, 'variable'>;
  readonly #listeners: ((write: ConfirmedWrite, by: Writer) => void)[] = [];

  constructor(world: Pick<World, 'runId' | 'variable'>) {
    this.#world = world;
    this.idOf = writeIds(world.runId);
    this.kept.set('run', keptText(world.runId.slice(-12)));
  }

  onConfirmed(listener: (write: ConfirmedWrite, by: Writer) => void): void {
    this.#listeners.push(listener);
  }

  confirm(write: ConfirmedWrite, by: Writer = 'load'): void {
    for (const listener of this.#listeners) listener(write, by);
  }

  /** Returns a function that makes the route's requests, with the values that are known now. It takes the value of `{n}`. */
  filler(route: Route): (n: number) => Filled {
    const [fill, writes] = [this.template(route), isWrite(route)];
    return (n) => {
      const write = writes ? ++this.writes : undefined;
      return { request: fill({ id: write === undefined ? '' : this.idOf(write), n, cookies: this.cookies }), write };
    };
  }

  /** Fills in the values that are known now, and returns a function for the rest. A flow supplies those of `ownNames`. */
  template({ request, variables, isJson }: Route, ownNames: readonly string[] = []): (own: Own) => RequestPlan {
    const ofKept =
      (written: Form): LookUp<Own> =>
      (name) => {
        const fixed = Object.hasOwn(variables, name)
          ? mapDefined(this.#world.variable(variables[name] ?? ''), keptText)
          : this.kept.get(name);
        if (ownNames.includes(name)) return ({ kept }) => written(kept?.get(name) ?? fixed ?? keptText(''));
        return mapDefined(fixed, written);
      };
    const compiled = (text: string, form: Form, jsonForm?: Form): string | Fill<Own> =>
      compile<Own>(text, (name) => OWN_VALUES.get(name) ?? ofKept(form)(name), jsonForm && ofKept(jsonForm));

    const path = compiled(request.path, request.path.startsWith('/') ? inPath : asPath);
    const contentType = this.#textOf(headerOf(request, 'content-type'));
    const body = mapDefined(request.body, (text) => {
      const escaped = bodyEscape(contentType, text);
      return compiled(text, ({ value }) => escaped(value), isJson ? asJson : undefined);
    });
    const headers = Object.entries(request.headers).map(
      ([name, value]) =>
        [name, typeof value === 'string' ? compiled(value, isCookie(name) ? inCookie : inHeader) : value] as const,
    );
    const fill = (own: Own): RequestPlan => {
      const filled = <Fixed>(part: Fixed | Fill<Own>): Fixed | string =>
        typeof part === 'function' ? (part as Fill<Own>)(own) : part;
      const filledHeaders: Record<string, TextOrSecret> = {};
      for (const [name, value] of headers) filledHeaders[name] = filled(value);
      return { ...request, path: filled(path), headers: filledHeaders, body: filled(body) };
    };
    const varies = [path, body, ...headers.map(([, value]) => value)].some((part) => typeof part === 'function');
    const same = varies ? undefined : fill({ id: '', n: 0, cookies: undefined });
    return (own) => this.#withCookies(same ?? fill(own), own.cookies);
  }

  /** The jar is asked for each request, since its cookies depend on the path and the time. */
  #withCookies(request: RequestPlan, jar: CookieJar | undefined): RequestPlan {
    const ofJar = jar?.headerFor(request.path);
    if (!ofJar) return request;
    const own = this.#textOf(headerOf(request, 'cookie'));
    return { ...request, headers: mergedHeaders(request.headers, { Cookie: own ? `${own}; ${ofJar}` : ofJar }) };
  }

  #textOf(value: TextOrSecret | undefined): string | undefined {
    return typeof value === 'object' ? this.#world.variable(value.fromEnv) : value;
  }
}
