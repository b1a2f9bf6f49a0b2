/** A run laid out in time, for whatever draws it. */
import type { Ledger, Life } from '../judge/ledger.js';
import { describeExit, frozenSpans, restartDelayMs, type Span, stopSignal } from '../judge/life.js';

export type WorkerState = 'starting' | 'ready' | 'draining' | 'frozen' | 'orphaned' | 'waiting';

export const STATE_NAMES: Readonly<Record<WorkerState, string>> = {
  starting: 'starting',
  ready: 'ready',
  draining: 'draining',
  frozen: 'frozen',
  orphaned: 'only descendants left',
  waiting: 'waiting to restart',
};

export interface StateSpan extends Span {
  readonly state: WorkerState;
  readonly generation: number;
}

export interface Mark {
  readonly atMs: number;
  readonly generation: number;
  readonly kind: 'signal' | 'clean-exit' | 'death';
  readonly label: string;
}

/** Where spans overlap, the later one is on top. */
export function stateSpans({ lives, endMs }: Ledger): StateSpan[] {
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
      .map(([state, fromMs, toMs]) => ({ state, generation: life.generation, fromMs, toMs: Math.min(toMs, endMs) }))
      .filter(({ fromMs, toMs }) => toMs > fromMs);
  });
}

export function marks({ lives }: Ledger): Mark[] {
  return lives.flatMap(({ generation, signals, exit }: Life): Mark[] => [
    ...signals.map(({ atMs, signal }): Mark => ({ atMs, generation, kind: 'signal', label: signal })),
    ...(exit
      ? [
          {
            atMs: exit.atMs,
            generation,
            kind: exit.code === 0 ? 'clean-exit' : 'death',
            label: describeExit(exit),
          } as const,
        ]
      : []),
  ]);
}
