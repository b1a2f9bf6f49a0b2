/** The request with which `audit.each` reads one write. */

import type { RequestPlan } from '../../core/world/spec.js';
import { hasPlaceholder } from '../load/placeholders.js';
import { isWrite, type Route, routeOf } from '../load/route.js';

export interface ReadBack {
  readonly route: Route;
  /** The placeholder that stands for the write: `id`, or a kept value. */
  readonly name: string;
}

/** These describe the write itself. */
const OF_THE_WRITE = /^(content-|if-|accept-encoding$|idempotency-key$|x-http-method-override$)/i;
/** Far beyond a counter, and still a 32-bit number. */
const UNUSED_OFFSET = 1_000_000_000n;
const ALPHABETS = ['0123456789', 'abcdef', 'ABCDEF', 'ghjkmnpqrstvwxyz', 'GHJKMNPQRSTVWXYZ', 'ilou', 'ILOU'];
const CHANGED_CHARACTERS = 8;

/** The names by which a route's write is known, the server's id first. */
export const namesOf = (route: Route): string[] => [
  ...(route.write === undefined ? [] : [route.write]),
  ...((route.step?.storesId ?? isWrite(route)) ? ['id'] : []),
];

/** Without `headers`, a write is read with those that it was sent with. */
export function readBacksOf(
  routes: readonly Route[],
  path: string,
  headers: RequestPlan['headers'] | undefined,
): Map<Route, ReadBack> {
  return new Map(
    routes.flatMap((write) => {
      const name = namesOf(write).find((each) => hasPlaceholder(path, each));
      const own = Object.entries(write.request.headers).filter(
        ([header, value]) => !OF_THE_WRITE.test(header) && (write.step || !hasPlaceholder(value, 'n')),
      );
      const request = { path, headers: headers ?? Object.fromEntries(own) };
      const route = routeOf(request, { min: 200, max: 299 }, { connections: 'keep-alive' });
      return name === undefined ? [] : [[write, { route, name }] as const];
    }),
  );
}

/** The path of a write, with an id that no write has in place of its own. */
export function pathOfNoWrite({ route: { request }, name }: ReadBack, path: string, id: string): string {
  // The id is a whole address.
  if (!request.path.startsWith('/')) return unusedId(path);
  // A value is percent-encoded, so the filled path has the same parts.
  const partsOf = (text: string): string[] => text.split(/([/?&=])/);
  const unfilled = partsOf(request.path);
  return partsOf(path)
    .map((part, index) =>
      hasPlaceholder(unfilled[index], name)
        ? part.replace(encodeURIComponent(id), encodeURIComponent(unusedId(id)))
        : part,
    )
    .join('');
}

/** Has the form of `id`, so that the server looks it up rather than refusing it. */
function unusedId(id: string): string {
  const rotated = (character: string): string => {
    const alphabet = ALPHABETS.find((each) => each.includes(character)) ?? character;
    return alphabet.charAt((alphabet.indexOf(character) + alphabet.length / 2) % alphabet.length);
  };
  const changed = id.replace(/[a-z\d]+(?=(\.[a-z]+|[^a-z\d]*)(\?|$))/i, (word) =>
    /^\d+$/.test(word)
      ? String(BigInt(word) + UNUSED_OFFSET).padStart(word.length, '0')
      : word.slice(0, -CHANGED_CHARACTERS) + word.slice(-CHANGED_CHARACTERS).replace(/./g, rotated),
  );
  return changed === id ? `${id}0` : changed;
}
