import { RUN_LIMITS } from '../../core/config/limits.js';
import { masker } from '../../core/config/secrets/mask.js';
import { type Ending, HISTORY_VERSION, type Sink, type WorldName } from '../../core/history/events.js';
import { History } from '../../core/history/history.js';
import { Journal } from '../../core/history/journal.js';
import { withLogCap } from '../../core/history/log-cap.js';
import { withMask } from '../../core/history/masked-sink.js';
import { BadInputError, describeProblem } from '../../core/primitives/bad-input.js';
import { pluralise } from '../../core/primitives/format.js';
import type { OpenWorld } from '../../core/world/world.js';
import type { Experiment } from './experiment.js';
import { worldSpecOf } from './experiment.js';

export interface ExecuteOptions {
  readonly world: WorldName;
  /** Multiplies every duration. Only for an experiment that runs nothing but the fixture. */
  readonly stretch?: number;
  readonly besideOthers?: boolean;
  /** Aborting ends the run at once, as interrupted. */
  readonly signal?: AbortSignal;
  /** Aborting ends the run at once, as a harness error. The abort's reason describes the error. */
  readonly failure?: AbortSignal;
  /** Called with each event as it is recorded. */
  readonly onEvent?: Sink;
}

/** Runs an experiment once, stores nothing and leaves nothing running. A throw during the run ends it as an error. */
export async function executeIn(
  experiment: Experiment,
  openWorld: (journal: Journal) => Promise<OpenWorld>,
  options: ExecuteOptions,
): Promise<History> {
  const { signal, failure, onEvent } = options;
  const history = new History();
  const store: Sink = (event) => {
    history.add(event);
    onEvent?.(event);
    if (history.eventsHeld > RUN_LIMITS.events)
      end({
        reason: 'over-limit',
        detail: `the run reached the limit of ${pluralise(RUN_LIMITS.events, 'event')}`,
      });
  };
  const { loginPath, hasFlows = false } = worldSpecOf(experiment) ?? {};
  const learnsSecrets = { logsIn: loginPath !== undefined, hasFlows };
  const mask = (text: string): string => (world?.masks.text ?? masker(experiment.secrets))(text);
  const sink = withLogCap(withMask(store, mask, learnsSecrets), () => history.oldestOpenMs);
  const journal = new Journal(sink, (error) => {
    // The throw may have come with the `ended` event itself, which is recorded only once.
    if (!history.ending || history.ending.reason === 'complete') history.ending = endingFor(error);
    end(endingFor(error));
    settle();
  });
  let world: OpenWorld | undefined;
  let settle = (): void => {};
  const ended = new Promise<void>((resolve) => {
    settle = resolve;
  });
  journal.on('ended', () => settle());
  const end = (ending: Ending): void => journal.record({ type: 'ended', atMs: world?.clock.nowMs() ?? 0, ...ending });
  const interrupt = (): void => end({ reason: 'interrupted' });
  const fail = (): void => end({ reason: 'harness-error', detail: String(failure?.reason) });

  try {
    signal?.addEventListener('abort', interrupt);
    failure?.addEventListener('abort', fail);
    journal.record({
      type: 'began',
      atMs: 0,
      version: HISTORY_VERSION,
      world: options.world,
      stretch: options.stretch,
    });
    if (signal?.aborted) interrupt();
    world = await openWorld(journal);
    if (!journal.ended) journal.guarded(experiment.definition.start)(world, experiment.plan, experiment);
    await ended;
  } catch (error) {
    if (!(error instanceof BadInputError)) throw error;
    end(endingFor(error));
  } finally {
    signal?.removeEventListener('abort', interrupt);
    failure?.removeEventListener('abort', fail);
    await world?.close();
  }
  return history;
}

function endingFor(error: unknown): Ending {
  if (error instanceof BadInputError)
    return { reason: 'bad-input', detail: error.problems.map(describeProblem).join('; ') };
  const place = error instanceof Error ? /^\s+(at .*)/m.exec(error.stack ?? '')?.[1] : undefined;
  const what = [String(error), place].filter(Boolean).join(', ');
  return { reason: 'harness-error', detail: `an exception was thrown during the run (${what})` };
}
