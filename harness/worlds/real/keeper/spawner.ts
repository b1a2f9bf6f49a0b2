import { once } from 'node:events';
import { execa } from 'execa';
import type { Mask } from '../../../core/config/secrets/mask.js';
import { type HistoryEvent, LONGEST_LOG_LINE } from '../../../core/history/events.js';
import { commandEnded } from '../../../core/history/generation.js';
import { readReport } from '../../../engine/launchers/fixture/worker.js';
import { generationOf, HELPER_GENERATION, type Owner, type ProcessTree } from '../../os/process-tree.js';
import { monotonicMs } from '../clock.js';
import { awaitedTextFinder } from './awaited-text.js';
import { effectsFileOf, type KeeperSetup, type Launch, type Send } from './messages.js';
import { forwardLines } from './output.js';

export interface Ended {
  readonly atMs: number;
  readonly code: number | null;
  readonly signal: string | null;
}

export interface Launched {
  readonly pid?: number;
  /** Resolves to an error code if the spawn failed. */
  readonly ended: Promise<Ended | string>;
  /** The last lines that came together, masked. */
  readonly lastOutput?: () => string;
}

export interface Output {
  /** The service whose lines these are. */
  readonly service?: string;
  /** Takes standard output, which then stays out of the log. Reading pauses until `taken` is called. */
  readonly onOutput?: (text: string, taken: () => void) => void;
}

interface SpawnOptions extends Output {
  /** For an engine's command, which only passes on a container's output and exit code. */
  readonly untracked?: boolean;
}

/** Starts a process in a session of its own. Its output goes to the log. */
export type Spawner = (launch: Launch, owner: Owner, options?: SpawnOptions) => Launched;

export function spawner(setup: KeeperSetup, tree: ProcessTree, mask: Mask, send: Send): Spawner {
  return ({ argv: [file = '', ...args], cwd, env }, owner, { service, onOutput, untracked } = {}) => {
    const generation = service === undefined ? generationOf(owner) : HELPER_GENERATION;
    const child = execa(file, args, {
      cwd,
      extendEnv: false,
      env: {
        ...setup.env,
        ...env,
        [setup.envMarker]: untracked ? undefined : String(owner),
        EXITDRILL_EFFECTS: setup.effects ? effectsFileOf(setup) : undefined,
      },
      stdin: 'ignore',
      buffer: false,
      reject: false,
      detached: true,
      cleanup: false,
    });
    if (child.pid === undefined) return { ended: child.then(({ code }) => code ?? 'unknown') };
    if (!untracked) tree.adopt(child.pid, owner);

    if (onOutput)
      child.stdout.setEncoding('utf8').on('data', (text: string) => {
        child.stdout.pause();
        onOutput(text, () => child.stdout.resume());
      });
    let lastLines: string[] = [];
    const eventOf = (line: string, atMs: number): HistoryEvent => {
      // Read before masking, which could change its figures.
      const report = setup.reports && readReport(line);
      if (report) return { type: 'reported', atMs, generation, ...report };
      const stored = mask(line).slice(0, LONGEST_LOG_LINE);
      const awaited = stored === line ? undefined : setup.awaited.filter((text) => line.includes(text));
      return { type: 'logged', atMs, generation, line: stored, service, awaited };
    };
    const flushes = (onOutput ? [child.stderr] : [child.stdout, child.stderr]).map((stream) => {
      const flush = forwardLines(stream, (lines, delivered) => {
        const atMs = monotonicMs();
        lastLines = lines;
        send({ kind: 'events', events: lines.map((line) => eventOf(line, atMs)) }, delivered);
      });
      const findAwaited = awaitedTextFinder(setup.awaited);
      stream.on('data', (chunk: string) => {
        const atMs = monotonicMs();
        const events = findAwaited(chunk).map((line) => ({ type: 'logged' as const, atMs, generation, line, service }));
        if (events.length > 0) send({ kind: 'awaited', events });
      });
      return flush;
    });
    // Wait for 'close' only when the output is needed: a surviving child holds the pipes open.
    const ended = once(child, onOutput ? 'close' : 'exit').then(async ([code, signal]): Promise<Ended> => {
      const atMs = monotonicMs();
      await Promise.all(flushes.map((flush) => flush()));
      return { atMs, code, signal };
    });
    return { pid: child.pid, ended, lastOutput: () => mask(lastLines.join(' ')).trim().slice(0, LONGEST_LOG_LINE) };
  };
}

/** Null if the command exited with code 0. */
export function failureOf(end: Ended | string): string | null {
  if (typeof end === 'string') return `its command could not be started (${end})`;
  return end.code === 0 ? null : commandEnded(end);
}
