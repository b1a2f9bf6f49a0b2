/** Where an audit reads what is stored. */

import { isAccepted } from '../../core/history/status.js';
import type { Command } from '../../core/world/launcher.js';
import type { ResponseReader } from '../../core/world/protocol.js';
import { sendWithTimeout } from '../../core/world/send-with-timeout.js';
import { recordSurvey } from '../../core/world/survey.js';
import type { World } from '../../core/world/world.js';
import { Excerpt } from '../load/excerpt.js';
import { describeFailure, headerOf } from '../load/route.js';
import type { RunContext } from '../load/run-context.js';
import type { Replica } from '../supervisor/replica-set.js';
import { type ErrorLine, errorInStandardError } from './error-lines.js';
import { firstPage, LINK_HEADER, nextPage, type PageResponse, READ_EVERY_RECORD } from './next-page.js';
import { Page } from './page.js';
import type { Listing, ListingSource } from './schema.js';
import type { WithWorker } from './with-worker.js';

export interface ReadEnd {
  /** A sentence without its full stop. */
  readonly failure?: string;
  /** An error that came with a read that otherwise succeeded. */
  readonly error?: ErrorLine;
  /** The failure, if any write is missing. */
  readonly doubt?: string;
}

/** Passes on everything that is stored, as text in pieces, and each page once it is whole. */
export type Read = (
  onText: (piece: string) => void,
  onPage: (page: Page) => void,
  done: (end: ReadEnd) => void,
) => void;

/** Called as the run starts, since the effects file is read as it grows. */
export function readerOf(context: RunContext, source: ListingSource, timeoutMs: number, withWorker: WithWorker): Read {
  if (source === 'effects') return effectsReader(context.world);
  if ('command' in source) return commandReader(context.world, source.command);
  return (onText, onPage, done) =>
    withWorker(
      (failure) => done({ failure }),
      (replica) => httpReader(context, replica, source, timeoutMs)(onText, onPage, done),
    );
}

function effectsReader(world: World): Read {
  const keys: string[] = [];
  world.journal.on('effect', ({ verb, key }) => verb === 'done' && keys.push(key));
  // A survey has the keeper read the file to its end.
  return (onText, onPage, done) =>
    recordSurvey(world, 'end', () => {
      for (const key of keys) onText(`done ${key}\n`);
      const page = new Page();
      page.add([...new Set(keys)].join('\n'));
      onPage(page);
      done({});
    });
}

function commandReader({ processes, journal, masks }: World, command: Command): Read {
  return (onText, onPage, done) => {
    const [errors, page] = [new Excerpt(), new Page()];
    let error: ErrorLine | undefined;
    const stopListening = journal.on('logged', ({ generation, service, line }) => {
      if (generation !== 0 || service) return;
      errors.add(`${line}\n`);
      error ??= errorInStandardError(line);
    });
    const onOutput = (piece: string): void => {
      page.add(piece);
      onText(piece);
    };
    processes.runForOutput(command, onOutput, (failure) => {
      stopListening();
      onPage(page);
      if (failure !== null) done({ failure: [failure, errors.shown(masks)].filter(Boolean).join(': ') });
      else done({ failure: page.whyUnfinished() ?? page.whyScanIsUnfinished(command), error: error ?? errorOf(page) });
    });
  };
}

/** Follows the listing to its last page. Every page is asked of the same worker. */
function httpReader({ world, session }: RunContext, replica: Replica, listing: Listing, timeoutMs: number): Read {
  const { route, next: source = LINK_HEADER } = listing;
  return (onText, onPage, done) => {
    const asked = new Set<string>();

    const get = (unfilled: string, before?: Page): void => {
      const pageRoute = { ...route, request: { ...route.request, path: unfilled } };
      const { request } = session.filler(pageRoute)(1);
      const host = headerOf(request, 'host');
      asked.add(request.path);
      const [page, refusal] = [new Page(), new Excerpt()];
      let head: Pick<PageResponse, 'headers' | 'hosts'> = { headers: [], hosts: [''] };
      let unreadable: string | undefined;
      const reader: ResponseReader = {
        headers(headers, authority) {
          head = { headers, hosts: typeof host === 'string' ? [authority, host.toLowerCase()] : [authority] };
        },
        text(piece) {
          page.add(piece);
          onText(piece);
        },
        unreadable(problem) {
          unreadable = `the body of its response ${problem}`;
        },
      };
      sendWithTimeout(replica.world, request, timeoutMs, {
        readerFor: (status) =>
          isAccepted(route, status) ? reader : { text: refusal.add, unreadable: refusal.addProblem },
        ended(end) {
          const failure = describeFailure(pageRoute, end, refusal.shown(world.masks)) ?? unreadable;
          if (failure !== undefined) return done({ failure: world.masks.text(failure) });
          onPage(page);
          const next = nextPage(source, route.request.path, { ...head, path: request.path, json: page.json() });
          if (typeof next === 'string') {
            // Some listings leave the field out of their last page, which may be the first.
            const neverThere = next === 'absent' && !before && listing.next !== undefined;
            const doubt = neverThere
              ? `its response has no ${source}, so pages may be unread. Correct audit.next`
              : undefined;
            return done({ failure: page.whyUnfinished(), error: errorOf(page), doubt });
          }
          if ('problem' in next) return done({ failure: next.problem });
          // An empty page may stand between full ones, but two alike mean that the worker ignores the page's address.
          if (asked.has(next.path) || page.text === before?.text)
            return done({ failure: `its pages go round in a loop, from page ${asked.size} on. ${READ_EVERY_RECORD}` });
          onText('\n');
          get(next.path, page);
        },
      });
    };
    get(firstPage(route.request.path));
  };
}

const errorOf = (page: Page): ErrorLine | undefined =>
  page.reportsError() ? { line: page.text, passes: false } : undefined;
