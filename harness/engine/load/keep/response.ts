import type { CookieJar, Headers, ResponseReader } from '../../../core/world/protocol.js';

const LONGEST_BODY = 2 ** 20;

/** Collects a response, so that values can be kept from it. */
export class CollectedResponse {
  /** Of the request. */
  readonly path: string;
  headers: Headers = [];
  body = '';
  /** Completes "the body …". */
  problem: string | undefined;

  readonly reader: ResponseReader = {
    headers: (headers) => {
      this.headers = headers;
    },
    text: (piece) => {
      if (this.body.length < LONGEST_BODY) this.body += piece;
      else this.problem = 'is over 1 MiB. Keep the value from a shorter response';
    },
    unreadable: (problem) => {
      this.problem = problem;
    },
  };

  constructor(path: string) {
    this.path = path;
  }

  get setsCookies(): boolean {
    return this.headers.some(([name]) => name === 'set-cookie');
  }

  /** Returns the cookies' values. */
  storeCookies(jar: CookieJar | undefined): string[] {
    return this.headers.flatMap(
      ([name, line]) => (name === 'set-cookie' ? jar?.store(line, this.path) : undefined) ?? [],
    );
  }
}
