import { Cookie, CookieJar as Jar } from 'tough-cookie';
import type { CookieJar } from '../../../core/world/protocol.js';

/** Every request goes to the worker, which may stand behind TLS and a public name. So Secure and Domain hold nothing back. */
const urlOf = (path: string): string => `https://localhost${path}`;

export const cookieJar = (): CookieJar => jarOf(new Jar(undefined, { prefixSecurity: 'unsafe-disabled' }), []);

function jarOf(jar: Jar, stored: readonly Cookie[]): CookieJar {
  let latestFirst = stored;
  return {
    store(line, path) {
      const cookie = Cookie.parse(line);
      if (!cookie) return undefined;
      cookie.domain = null;
      // The library counts Max-Age from a cookie's last use, and RFC 6265 from its arrival.
      if (cookie.maxAge !== null) [cookie.expires, cookie.maxAge] = [cookie.expiryDate() ?? null, null];
      jar.setCookieSync(cookie, urlOf(path));
      latestFirst = [cookie, ...latestFirst.filter((old) => old.key !== cookie.key || old.path !== cookie.path)];
      return cookie.value;
    },
    copy: () => jarOf(jar.cloneSync() as Jar, latestFirst),
    headerFor: (path) => jar.getCookieStringSync(urlOf(path)),
    values: () =>
      new Map(latestFirst.toReversed().flatMap((cookie) => (cookie.TTL() > 0 ? [[cookie.key, cookie.value]] : []))),
  };
}
