import { once } from 'node:events';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { execa } from 'execa';
import { monotonicMs } from '../clock.js';
import type { Family } from '../system/family.js';
import { forwardLines } from './output.js';
import type { KeeperSetup, Launch, Tell } from './protocol.js';

export interface Ended {
  readonly atMs: number;
  readonly code: number | null;
  readonly signal: string | null;
}

export interface Launched {
  readonly pid?: number;
  /** Gives an error code if there never was a process. */
  readonly ended: Promise<Ended | string>;
}

/** Starts a process in a session of its own. Its output goes to the log, but for what `onOutput` takes. */
export type Launcher = (launch: Launch, generation: number, onOutput?: (text: string) => void) => Launched;

export const effectsFileOf = ({ scratchDir }: KeeperSetup): string => join(scratchDir, '.exitdrill-effects');

export function launcher(setup: KeeperSetup, family: Family, tell: Tell): Launcher {
  return ({ argv: [file = '', ...args], cwd, env }, generation, onOutput) => {
    const child = execa(file, args, {
      cwd,
      env: {
        ...env,
        [setup.mark]: String(generation),
        EXITDRILL_EFFECTS: setup.effects ? effectsFileOf(setup) : undefined,
      },
      stdin: 'ignore',
      buffer: false,
      reject: false,
      detached: true,
      cleanup: false,
    });
    if (child.pid === undefined) return { ended: child.then(({ code }) => code ?? 'unknown') };
    family.adopt(child.pid, generation);

    if (onOutput) child.stdout.setEncoding('utf8').on('data', onOutput);
    const flushes = (onOutput ? [child.stderr] : [child.stdout, child.stderr]).map((stream) =>
      forwardLines(stream, setup.secrets, (lines, delivered) => {
        const atMs = monotonicMs();
        tell({ kind: 'events', events: lines.map((line) => ({ type: 'logged', atMs, generation, line })) }, delivered);
      }),
    );
    // The exit, not the end of output, unless that is what is wanted: a surviving child holds the pipes open.
    const ended = once(child, onOutput ? 'close' : 'exit').then(async ([code, signal]): Promise<Ended> => {
      const atMs = monotonicMs();
      await nextTurn();
      for (const flush of flushes) flush();
      return { atMs, code, signal };
    });
    return { pid: child.pid, ended };
  };
}

/** Null if all went well. */
export function failureOf(end: Ended | string): string | null {
  if (typeof end === 'string') return `its command could not be started (${end})`;
  return end.code === 0 ? null : `its command ended with ${end.signal ?? `code ${end.code}`}`;
}
