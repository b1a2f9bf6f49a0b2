import { basename } from 'node:path';
import { finalSurvey } from '../../../kinds/shared/process/findings/shared/surveys.js';
import type { Drill } from '../drill.js';
import { afterWarmUp } from './shared/parts.js';

const SHELL = /^(sh|dash|bash|ash|zsh|npm)\b/;
const PACKAGE_MANAGER = /^(npm|npx|yarn|pnpm|bun|uv|poetry|go)$/;

export const crashMain: Drill = {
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
};
