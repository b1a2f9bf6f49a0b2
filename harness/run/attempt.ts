import { BadInputError, describeProblem } from '../experiment/bad-input.js';
import type { Experiment } from '../experiment/experiment.js';
import { type Ending, HISTORY_VERSION, type Sink, type WorldName } from '../history/events.js';
import { Journal } from '../history/journal.js';
import { withLogCap } from '../history/log-cap.js';
import { RunFolder } from '../history/run-folder.js';
import { type Gates, judge } from '../judge/judge.js';
import { Ledger } from '../judge/ledger.js';
import { explainLosses, lossRecord } from '../judge/losses.js';
import type { Judgement } from '../judge/result.js';
import type { OpenWorld } from '../world/world.js';
import { conduct } from './conduct.js';
import { openWorld } from './worlds.js';

export interface AttemptOptions {
  readonly world: WorldName;
  readonly resultsDir: string;
  /** Aborting ends the run at once. What it has recorded is kept, and is marked as partial. */
  readonly signal?: AbortSignal;
  /** Hears each event as it is recorded. */
  readonly onEvent?: Sink;
}

export interface Attempt {
  readonly folder: RunFolder;
  readonly ledger: Ledger;
  readonly judgement: Judgement;
}

/** One pass of an experiment, from an empty folder to a judged history, with nothing left running. */
export async function attempt(experiment: Experiment, gates: Gates, options: AttemptOptions): Promise<Attempt> {
  const ledger = new Ledger();
  const end = (ending: Ending): void => journal.record({ type: 'ended', atMs: ledger.endMs, ...ending });
  const folder = new RunFolder(options.resultsDir, experiment, ({ message }) =>
    end({ reason: 'harness-error', detail: `the history could not be written (${message})` }),
  );
  const journal = new Journal(
    withLogCap((event) => {
      ledger.add(event);
      folder.record(event);
      options.onEvent?.(event);
    }),
  );
  const ended = new Promise((resolve) => journal.on('ended', resolve));
  const interrupt = (): void => end({ reason: 'interrupted' });

  let world: OpenWorld | undefined;
  try {
    journal.record({ type: 'began', atMs: 0, version: HISTORY_VERSION, world: options.world });
    // If the harness is killed, this is what the folder goes on saying.
    folder.writeResult(judge(experiment, ledger, { expectations: false }));
    options.signal?.addEventListener('abort', interrupt);
    if (options.signal?.aborted) interrupt();
    world = await openWorld(options.world, experiment, journal);
    if (!journal.ended) conduct(world, experiment);
    await ended;
  } catch (error) {
    if (!(error instanceof BadInputError)) throw error;
    end({ reason: 'bad-input', detail: error.problems.map(describeProblem).join('; ') });
  } finally {
    options.signal?.removeEventListener('abort', interrupt);
    await world?.close();
    folder.closeHistory();
  }

  const losses = explainLosses(ledger);
  folder.writeLosses(losses.map(lossRecord));
  return { folder, ledger, judgement: judge(experiment, ledger, gates, losses) };
}
