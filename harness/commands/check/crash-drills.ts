import { basename } from 'node:path';
import type { History } from '../../core/history/history.js';
import { finalSurvey } from '../../kinds/shared/process/findings/shared/surveys.js';
import type { Drill } from './drill.js';
import { HELD_OPEN, OUTCOMES, RESTART, STOP } from './drill.js';
import { afterWarmUp, BURST, busyBurst, formatMs } from './drill-parts.js';
import { ERROR_CODES } from './findings-gate.js';
import { CRASH_AFTER_REPLY } from './write-drills.js';

const SHELL = /^(sh|dash|bash|ash|zsh|npm)\b/;
const PACKAGE_MANAGER = /^(npm|npx|yarn|pnpm|bun|uv|poetry|go)$/;

export const CRASH_DRILLS: readonly Drill[] = [
  {
    name: 'crash',
    description: 'SIGKILL for the whole tree, and the time until it is ready again.',
    skipAfter: ['port-not-reusable'],
    shows: ['stale-state-blocks-start'],
    spec: (timings) => ({
      supervisor: RESTART,
      load: [busyBurst(timings), afterWarmUp(timings, { burst: 1, start: 'restarted' })],
      faults: [{ do: 'kill', target: 'tree', when: { inFlight: BURST }, after: '20ms' }],
      varies: OUTCOMES,
    }),
  },
  {
    name: 'crash-main',
    description: 'SIGKILL for the main process alone, as the kernel sends it when memory runs out; then a new start.',
    skipAfter: ['signal-not-forwarded', 'port-not-reusable'],
    shows: ['orphan-left'],
    skipFor(control, { command: [program = ''] }) {
      const main = finalSurvey(control)?.processes.find(({ pid }) => pid === control.generations[0]?.pid);
      // A shell that has used exec is gone, but a package manager may go by the name of its runtime.
      const name = SHELL.exec(main?.name ?? '')?.[0] ?? PACKAGE_MANAGER.exec(basename(program))?.[0];
      return name && main?.listening === false
        ? `the main process is only ${name}, which cannot pass SIGKILL on; start the server directly to try this`
        : undefined;
    },
    spec: (timings) => ({
      // The delays give workers the time to notice that their master has gone.
      supervisor: { restart: { when: 'always', limit: 3, delay: ['0ms', '1s', '2s'] } },
      load: [afterWarmUp(timings, { burst: 1 }), afterWarmUp(timings, { burst: 1, start: 'restarted' })],
      faults: [{ do: 'kill', target: 'main', when: { answered: 1 } }],
      ignore: ['orphan-left'],
    }),
    // No server can end its helpers through SIGKILL. They are a fault only if they keep the next start from the port.
    findings(all) {
      const orphan = all.filter(({ code }) => code === 'orphan-left');
      const keptPort = orphan.length > 0 && all.some(({ code }) => code === 'port-not-reusable');
      return keptPort ? orphan : all.filter((finding) => !orphan.includes(finding));
    },
  },
  CRASH_AFTER_REPLY,
  {
    name: 'retry',
    description: 'A crash just after work is committed; then every request is sent again with its Idempotency-Key.',
    option: { key: 'effects', usage: '--effects', tries: 'a retry after a crash' },
    skipAfter: ['port-not-reusable'],
    skipFor: (_control, _target, later) =>
      later.some(commitsAfterReplying)
        ? 'the server commits well after it replies, so a crash cannot lose the reply to committed work'
        : undefined,
    spec: (timings) => {
      const keyed = { burst: BURST, headers: { 'Idempotency-Key': 'exitdrill-{run}-{n}' } };
      return {
        supervisor: RESTART,
        effects: true,
        load: [afterWarmUp(timings, keyed), afterWarmUp(timings, { ...keyed, start: 'restarted' })],
        faults: [{ do: 'kill', target: 'tree', when: { done: 1 }, after: '10ms', needsInFlight: true }],
        varies: OUTCOMES,
      };
    },
  },
  {
    name: 'early-stop',
    description: 'The stop signal, half way through the start.',
    skipAfter: HELD_OPEN,
    shows: ['signal-lost-at-start'],
    spec: ({ listenMs, startMs, stopMs }) => ({
      // Long enough to finish the start and then stop, whatever the real grace is.
      grace: formatMs(3000 + 3 * startMs + stopMs),
      load: [{ burst: 1, start: formatMs(listenMs / 2) }],
      faults: [{ ...STOP, when: { at: '0ms' } }],
      beforeLogin: true,
      ignore: ERROR_CODES.filter((code) => code !== 'signal-lost-at-start'),
      varies: OUTCOMES,
    }),
    // A start that is cut short may fairly end in any way.
    findings: (all) => all.filter(({ code }) => code === 'signal-lost-at-start'),
  },
];

/** A line of the effects file may be read this much later than a response that followed it. */
const READ_WITHIN_MS = 50;

function commitsAfterReplying(history: History): boolean {
  const firstDone = history.all('effect').find(({ verb }) => verb === 'done');
  const firstWrite = history.requests.find(({ write, outcome }) => write !== undefined && outcome === 'answered');
  return firstDone !== undefined && firstWrite !== undefined && firstDone.atMs > firstWrite.endedMs + READ_WITHIN_MS;
}
