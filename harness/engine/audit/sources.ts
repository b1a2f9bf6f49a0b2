/** Where an audit reads what is stored. */

import { isAccepted } from '../../core/history/status.js';
import type { Command } from '../../core/world/launcher.js';
import type { ResponseReader } from '../../core/world/protocol.js';
import { sendWithTimeout } from '../../core/world/send-with-timeout.js';
import { recordSurvey } from '../../core/world/survey.js';
import type { World } from '../../core/world/world.js';
import { Excerpt } from '../load/excerpt.js';
import { describeFailure, headerOf, type Route } from '../load/route.js';
import type { RunContext } from '../load/run-context.js';
import type { Replica } from '../supervisor/replica-set.js';
import { type ErrorLine, errorInStandardError } from './error-lines.js';
import { linkedPage } from './next-page.js';
import { Page, READ_EVERY_RECORD } from './page.js';
import type { AuditPlan } from './schema.js';
import type { WithWorker } from './with-worker.js';

export interface ReadEnd {
  /** A sentence without its full stop. */
  readonly failure?: string;
  /** An error that came with a read that otherwise succeeded. */
  readonly error?: ErrorLine;
}

/** Passes on everything that is stored, as text in pieces. */
export type Read = (onText: (piece: string) => void, done: (end: ReadEnd) => void) => void;

/** Called as the run starts, since the effects file is read as it grows. */
export function readerOf(context: RunContext, { source, timeoutMs }: AuditPlan, withWorker: WithWorker): Read {
  if (source === 'effects') return effectsReader(context.world);
  if ('command' in source) return commandReader(context.world, source.command);
  return (onText, done) =>
    withWorker(
      (failure) => done({ failure }),
      (replica) => httpReader(context, replica, source.route, timeoutMs)(onText, done),
    );
}

function effectsReader(world: World): Read {
  const keys: string[] = [];
  world.journal.on('effect', ({ verb, key }) => verb === 'done' && keys.push(key));
  // A survey has the keeper read the file to its end.
  return (onText, done) =>
    recordSurvey(world, 'end', () => {
      for (const key of keys) onText(`done ${key}\n`);
      done({});
    });
}

function commandReader({ processes, journal, masks }: World, command: Command): Read {
  return (onText, done) => {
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
      if (failure !== null) done({ failure: [failure, errors.shown(masks)].filter(Boolean).join(': ') });
      else done({ failure: page.whyUnfinished() ?? page.whyScanIsUnfinished(command), error: error ?? errorOf(page) });
    });
  };
}

/** Follows `Link: rel=next` to the last page. Every page is asked of the same worker. */
function httpReader({ world, session }: RunContext, replica: Replica, route: Route, timeoutMs: number): Read {
  return (onText, done) => {
    const first = session.filler(route)(1).request;
    const host = headerOf(first, 'host');
    const asked = new Set<string>();

    const get = (path: string, before?: Page): void => {
      asked.add(path);
      const [page, refusal] = [new Page(), new Excerpt()];
      let next: ReturnType<typeof linkedPage>;
      let unreadable: string | undefined;
      const reader: ResponseReader = {
        headers(headers, authority) {
          next = linkedPage(headers, path, typeof host === 'string' ? [authority, host.toLowerCase()] : [authority]);
        },
        text(piece) {
          page.add(piece);
          onText(piece);
        },
        unreadable(problem) {
          unreadable = `the body of its response ${problem}`;
        },
      };
      const pageRoute = { ...route, request: { ...route.request, path } };
      const stop = (why: string): void => done({ failure: `${why}. ${READ_EVERY_RECORD}` });
      sendWithTimeout(replica.world, before ? session.filler(pageRoute)(1).request : first, timeoutMs, {
        readerFor: (status) =>
          isAccepted(route, status) ? reader : { text: refusal.add, unreadable: refusal.addProblem },
        ended(end) {
          const failure = describeFailure(pageRoute, end, refusal.shown(world.masks)) ?? unreadable;
          if (failure !== undefined) return done({ failure: world.masks.text(failure) });
          // An empty page may stand between full ones, but two alike mean that the worker ignores the page's address.
          const repeats = page.text === before?.text;
          if (!next) return done({ failure: page.whyUnfinished(), error: errorOf(page) });
          if ('problem' in next) return stop(next.problem);
          if (asked.has(next.path) || repeats) return stop(`its pages go round in a loop, from page ${asked.size} on`);
          onText('\n');
          get(next.path, page);
        },
      });
    };
    get(first.path);
  };
}

const errorOf = (page: Page): ErrorLine | undefined =>
  page.reportsError() ? { line: page.text, passes: false } : undefined;
