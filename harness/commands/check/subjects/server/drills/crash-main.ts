import { basename } from 'node:path';
import { finalSurvey } from '../../../../../kinds/shared/process/findings/shared/surveys.js';
import type { ServerDrill } from '../server-drill.js';
import { afterWarmUp, OUTCOMES } from './shared/parts.js';

const SHELL = /^(sh|dash|bash|ash|zsh|npm)\b/;
const PACKAGE_MANAGER = /^(npm|npx|yarn|pnpm|bun|uv|poetry|go)$/;

export const crashMain: ServerDrill = {
  name: 'crash-main',
  group: 'crash',
  description: 'SIGKILL for the main process alone, as the kernel sends it when memory runs out.',
  skipAfter: ['signal-not-forwarded', 'port-not-reusable'],
  shows: ['orphan-left'],
  skipFor(control, { command: [program = ''] }) {
    const processes = finalSurvey(control)?.processes ?? [];
    const main = processes.find(({ pid }) => pid === control.generations[0]?.pid);
    // A shell that has used exec is gone, but a package manager may go by the name of its runtime.
    const name = SHELL.exec(main?.name ?? '')?.[0] ?? PACKAGE_MANAGER.exec(basename(program))?.[0];
    if (name && main?.listening === false)
      return `the main process is only ${name}, which cannot pass SIGKILL on; start the server directly to try this`;
    return processes.some((each) => each !== main && each.listening !== false)
      ? undefined
      : 'no child process holds the port, so the crash drill covers this';
  },
  spec: (timings) => ({
    // A worker that waits for a connection notices that its master has gone only when one comes.
    load: [afterWarmUp(timings, { burst: 1 }), { requests: 4, interval: '800ms', start: 'signalled' }],
    faults: [{ do: 'kill', target: 'main', when: { answered: 1 } }],
    varies: OUTCOMES,
  }),
  omitsDowntime: true,
};
