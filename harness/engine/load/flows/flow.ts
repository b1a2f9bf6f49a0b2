import { looksGenerated } from '../../../core/config/secrets/names.js';
import { memoise } from '../../../core/primitives/memoise.js';
import { percentDecoded } from '../../../core/primitives/percent-decoded.js';
import type { CookieJar } from '../../../core/world/protocol.js';
import type { RequestPlan } from '../../../core/world/spec.js';
import type { World } from '../../../core/world/world.js';
import { isCredential, type Kept, valueTaker } from '../keep/kept-values.js';
import type { CollectedResponse } from '../keep/response.js';
import { carriesId, type Route } from '../route.js';
import type { RunContext } from '../run-context.js';
import type { ConfirmedWrite, Filled } from '../session.js';

/** A value that a step was to keep, and why it could not. */
export interface MissingValue {
  readonly name: string;
  readonly problem: string;
}

/** One client's way through the steps, with its own kept values and cookies. */
export interface Flow {
  request(step: Route): Filled;
  /** Takes the cookies of any response. */
  takeCookies(response: CollectedResponse): void;
  /** Takes the values of an answer. */
  keep(step: Route, response: CollectedResponse): MissingValue | undefined;
  confirmed(step: Route, write: number): ConfirmedWrite;
}

export interface FlowContext extends Pick<RunContext, 'session'> {
  readonly world: Pick<World, 'clock' | 'journal' | 'masks' | 'newCookieJar'>;
}

/** Returns a function that begins a flow, with the login's values and cookies as they are now. It takes the value of `{n}`. */
export function flowsOf({ session, world }: FlowContext, steps: readonly Route[]): (n: number) => Flow {
  const names = steps.flatMap(({ step }) => Object.keys(step?.keep ?? {}));
  const templateOf = memoise((route: Route) => session.template(route, names));
  const takersOf = memoise(({ step }: Route) =>
    Object.entries(step?.keep ?? {}).map(([name, source]) => ({
      name,
      take: valueTaker(name, source, steps),
      isSecret: isCredential(name, source, steps),
    })),
  );
  const addSecret = world.masks.addOfFlow;
  const needsId = steps.some(carriesId);

  return (n) => {
    const writeOfId = needsId ? ++session.writes : undefined;
    const kept = new Map<string, Kept>();
    const own = { id: writeOfId === undefined ? '' : session.idOf(writeOfId), n, kept, cookies: session.cookies };
    let jar: CookieJar | undefined;
    const fill = (route: Route): RequestPlan => templateOf(route)(own);
    const flow = { fill };
    return {
      request: (route) => ({
        request: fill(route),
        write: route.step?.storesId ? writeOfId : route.write === undefined ? undefined : ++session.writes,
      }),
      takeCookies(response) {
        if (!response.setsCookies) return;
        jar ??= own.cookies?.copy() ?? world.newCookieJar?.();
        own.cookies = jar;
        for (const value of response.storeCookies(jar)) addSecret(`${value} ${percentDecoded(value)}`);
      },
      keep(route, response) {
        for (const { name, take, isSecret } of takersOf(route)) {
          const value = take(response, own.cookies);
          // Where the field is misspelt, the credential is some other word of the response.
          if (isSecret)
            addSecret(
              'problem' in value
                ? response.body
                    .split(/[^\w-]+/)
                    .filter(looksGenerated)
                    .join(' ')
                : value.value,
            );
          if ('problem' in value) return { name, problem: value.problem };
          kept.set(name, value);
        }
        return undefined;
      },
      confirmed: (route, write) => ({ write, route, id: kept.get(route.write ?? '')?.value, flow }),
    };
  };
}
