/** A run laid out in time, for whatever draws it. */
import type { ActionName } from '../experiment/actions.js';
import type { Ledger, Life } from '../judge/ledger.js';
import { describeExit, frozenSpans, restartDelayMs, type Span, stopSignal } from '../judge/life.js';

export type WorkerState = 'starting' | 'ready' | 'draining' | 'frozen' | 'orphaned' | 'waiting' | 'outage';

export interface StateSpan extends Span {
  readonly state: WorkerState;
  readonly generation: number;
  readonly replica: number;
}

export interface Mark {
  readonly atMs: number;
  readonly generation: number;
  readonly replica: number;
  readonly kind: 'signal' | 'fault' | 'clean-exit' | 'death';
  readonly label: string;
}

/** Where spans overlap, the later one is on top. */
export function stateSpans(ledger: Ledger): StateSpan[] {
  const outages = ledger.all('outage').flatMap(({ atMs, forMs }): StateSpan[] => {
    const generation = ledger.lifeAt(atMs)?.generation;
    return generation
      ? [{ state: 'outage', generation, replica: 1, fromMs: atMs, toMs: Math.min(atMs + forMs, ledger.endMs) }]
      : [];
  });
  return [...lifeSpans(ledger), ...outages];
}

function lifeSpans({ lives, endMs }: Ledger): StateSpan[] {
  return lives.flatMap((life) => {
    const exitMs = life.exit?.atMs ?? endMs;
    const stopMs = stopSignal(life)?.atMs ?? exitMs;
    const upMs = Math.min(life.upMs ?? Infinity, stopMs);
    const spans: [WorkerState, number, number][] = [
      ['orphaned', exitMs, life.exit?.survivors ? (life.goneMs ?? endMs) : exitMs],
      ['starting', life.spawnedMs, upMs],
      ['ready', upMs, stopMs],
      ['draining', stopMs, exitMs],
      ...frozenSpans(life).map(({ fromMs, toMs }): [WorkerState, number, number] => ['frozen', fromMs, toMs]),
      ['waiting', exitMs, exitMs + restartDelayMs(life)],
    ];
    return spans
      .map(([state, fromMs, toMs]) => ({
        state,
        generation: life.generation,
        replica: life.replica,
        fromMs,
        toMs: Math.min(toMs, endMs),
      }))
      .filter(({ fromMs, toMs }) => toMs > fromMs);
  });
}

const SHOWN_AS_SIGNALS: readonly ActionName[] = ['stop', 'replace', 'kill', 'signal', 'freeze'];

/** In order of time. */
export function marks(ledger: Ledger): Mark[] {
  const commands = ledger.all('fault-fired').filter((fault) => !SHOWN_AS_SIGNALS.includes(fault.do));
  const faults = commands.map(
    ({ atMs, do: label }): Mark => ({
      atMs,
      generation: ledger.lifeAt(atMs)?.generation ?? 0,
      replica: 1,
      kind: 'fault',
      label,
    }),
  );
  return [...faults, ...lifeMarks(ledger)].sort((a, b) => a.atMs - b.atMs);
}

function lifeMarks({ lives }: Ledger): Mark[] {
  return lives.flatMap(({ generation, replica, signals, exit }: Life): Mark[] => [
    ...signals.map(({ atMs, signal }): Mark => ({ atMs, generation, replica, kind: 'signal', label: signal })),
    ...(exit
      ? [
          {
            atMs: exit.atMs,
            generation,
            replica,
            kind: exit.code === 0 ? 'clean-exit' : 'death',
            label: describeExit(exit),
          } as const,
        ]
      : []),
  ]);
}
