/** The words about a run's exits that every output shares. */

import { join } from 'node:path';
import type { SignalReason } from '../../core/history/events.js';
import { formatDuration, formatNumber, pluralise } from '../../core/primitives/format.js';
import { type Exit, wasAskedFor } from '../../kinds/experiment/exits.js';
import type { Judgement, RunResult } from '../../kinds/experiment/result.js';
import { displayPath } from '../../storage/files/text-file.js';
import { sanitise } from '../timeline/sanitise.js';

/** A drill that was skipped has no folder. */
export type WithExits = Pick<Judgement, 'verdict' | 'exits' | 'exitsLeftOut'> & Partial<Pick<RunResult, 'dir'>>;

/** All of it is safe to print. */
export interface ShownExit {
  readonly heading: string;
  readonly lines: readonly string[];
  /** Where the rest of the output is. */
  readonly footer?: string;
}

/** A shorter silence before an exit is not worth a mention. */
const NOTABLE_SILENCE_MS = 500;

const WHY_SENT: Readonly<Record<SignalReason, string>> = {
  stop: 'to stop it',
  replace: 'to replace it',
  liveness: 'because its liveness probe failed',
  memory: 'because it was over its memory limit',
  grace: 'when the grace ran out',
  survivors: 'to end what was left of it',
  kill: 'as a fault',
  'power-loss': 'for a power loss',
  signal: 'as a fault',
  freeze: 'to freeze it',
  thaw: 'to thaw it',
};

export function shownExits({ verdict, exits = [], exitsLeftOut, dir = '' }: WithExits): ShownExit[] {
  const shown = exits.map((exit): ShownExit => {
    const heading = sanitise(describeEnd(exit));
    if (verdict === 'pass' && !isSurprising(exit)) return { heading, lines: [] };
    const lines = exit.lines.map((line) => sanitise(line.replaceAll('\t', '    ')).trimEnd());
    const footer = `The whole log: ${sanitise(displayPath(join(dir, exit.log)))}`;
    return { heading: `${heading} ${describeOutput(exit)}`, lines, footer: lines.length > 0 ? footer : undefined };
  });
  const more = exitsLeftOut && `Not shown: ${pluralise(exitsLeftOut, 'more exit')}. The run's folder has them all.`;
  return more ? [...shown, { heading: more, lines: [] }] : shown;
}

/** Nobody asked for the exit, or the process failed with a stack trace while it stopped. */
export const isSurprising = (exit: Exit): boolean =>
  !wasAskedFor(exit) || (exit.how !== 'gave-way' && exit.hasTrace && Boolean(exit.code));

/** For a format with no markup. */
export const exitLines = (run: WithExits): string[] =>
  shownExits(run).flatMap(({ heading, lines, footer }) => [
    heading,
    ...lines.map((line) => `│ ${line}`),
    ...(footer ? [footer] : []),
  ]);

/** The exits that nobody asked for. If they are too long the middle goes, since Python names its error last. */
export function exitLinesWithin(run: WithExits, mostCharacters: number): string[] {
  const text = exitLines({ ...run, exits: run.exits?.filter(isSurprising) }).join('\n');
  const half = mostCharacters / 2;
  const cut = text.length > mostCharacters ? `${text.slice(0, half)}…\n…${text.slice(-half)}` : text;
  return cut === '' ? [] : cut.split('\n');
}

function describeEnd(exit: Exit): string {
  const { how, atMs, code, signal, count } = exit;
  const subject = subjectOf(exit);
  if (how === 'never-ready') return `${subject} was still running after ${formatDuration(atMs)}, and not ready.`;
  if (how === 'bad-input') return `${subject} ${exit.who === 'worker' ? 'was still running' : 'failed'}.`;
  const ended = signal !== null ? `died of ${signal}` : code !== null ? `exited with code ${code}` : 'ended';
  const often = count > 1 ? ` That happened ${formatNumber(count)} times.` : '';
  return `${subject} ${ended} at ${formatDuration(atMs)}, ${describeCause(exit)}.${often}`;
}

function describeCause({ who, how, signal, sent }: Exit): string {
  if (sent)
    return `${sent.signal === signal ? 'which exitdrill sent' : `after exitdrill sent ${sent.signal}`} ${WHY_SENT[sent.reason]}`;
  // Its parent may have killed it.
  if (who === 'child') return 'while the main process lived on';
  if (how === 'gave-way') return 'as its port or its state was in use';
  return how === 'failed-start' ? 'while starting' : how === 'run-fault' ? "after a fault's command" : 'by itself';
}

function subjectOf({ who, name, replica }: Exit): string {
  const worker = replica === undefined ? 'The worker' : `Replica ${replica}`;
  return { worker, child: `${worker}'s child ${name}`, service: `The service ${name}`, command: 'A command' }[who];
}

function describeOutput({ who, lines, silentMs, sent }: Exit): string {
  if (silentMs === undefined) return 'It wrote no output.';
  if (lines.length === 0) return `It wrote nothing ${sent ? 'more' : `in its last ${formatDuration(silentMs)}`}.`;
  // A child writes to the same stream as the rest of the worker.
  const output = who === 'child' ? "The worker's output at that time" : 'Its last output';
  return silentMs < NOTABLE_SILENCE_MS ? `${output}:` : `${output}, ${formatDuration(silentMs)} earlier:`;
}
