import { inspect } from 'node:util';
import { BadInputError, describeProblem } from '../experiment/bad-input.js';
import type { Experiment } from '../experiment/experiment.js';
import { RUN_LIMITS } from '../experiment/limits.js';
import { type Ending, HISTORY_VERSION, type Sink, type WorldName } from '../history/events.js';
import { Journal } from '../history/journal.js';
import { withLogCap } from '../history/log-cap.js';
import { Ledger } from '../judge/ledger.js';
import { counted } from '../judge/wording.js';
import { openStage, type Stage, worldFor } from './kinds.js';

export interface PlayOptions {
  readonly world: WorldName;
  /** Aborting ends the run at once, as interrupted. */
  readonly signal?: AbortSignal;
  /** Aborting ends the run at once, as a failure of the harness. The reason is its description. */
  readonly failure?: AbortSignal;
  /** Hears each event as it is recorded. */
  readonly onEvent?: Sink;
}

/** Plays an experiment once, and leaves nothing running. It stores nothing. A throw during the run ends it as an error. */
export async function play(experiment: Experiment, options: PlayOptions): Promise<Ledger> {
  const { signal, failure, onEvent } = options;
  const ledger = new Ledger();
  const journal = new Journal(
    withLogCap((event) => {
      ledger.add(event);
      onEvent?.(event);
      if (ledger.eventsHeld > RUN_LIMITS.events)
        end({
          reason: 'over-limit',
          detail: `its history reached the limit of ${counted(RUN_LIMITS.events, 'event')}`,
        });
    }),
    (error) => {
      // The throw may have come with the `ended` event itself, which is recorded only once.
      if (!ledger.ending || ledger.ending.reason === 'complete') ledger.ending = endingFor(error);
      end(endingFor(error));
      settle();
    },
  );
  let stage: Stage | undefined;
  let settle = (): void => {};
  const ended = new Promise<void>((resolve) => {
    settle = resolve;
  });
  journal.on('ended', () => settle());
  const end = (ending: Ending): void =>
    journal.record({ type: 'ended', atMs: stage?.world.clock.nowMs() ?? 0, ...ending });
  const interrupt = (): void => end({ reason: 'interrupted' });
  const fail = (): void => end({ reason: 'harness-error', detail: String(failure?.reason) });

  try {
    signal?.addEventListener('abort', interrupt);
    failure?.addEventListener('abort', fail);
    journal.record({ type: 'began', atMs: 0, version: HISTORY_VERSION, world: worldFor(options.world, experiment) });
    if (signal?.aborted) interrupt();
    stage = await openStage(options.world, experiment, journal);
    if (!journal.ended) journal.guarded(stage.begin)();
    await ended;
  } catch (error) {
    if (!(error instanceof BadInputError)) throw error;
    end(endingFor(error));
  } finally {
    signal?.removeEventListener('abort', interrupt);
    failure?.removeEventListener('abort', fail);
    await stage?.world.close();
  }
  return ledger;
}

function endingFor(error: unknown): Ending {
  if (error instanceof BadInputError)
    return { reason: 'bad-input', detail: error.problems.map(describeProblem).join('; ') };
  const place = error instanceof Error ? /^\s+(at .*)/m.exec(error.stack ?? '')?.[1] : undefined;
  const what = [error instanceof Error ? String(error) : inspect(error), place].filter(Boolean).join(', ');
  return { reason: 'harness-error', detail: `an exception was thrown during the run (${what})` };
}
