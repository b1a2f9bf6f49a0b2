import type { YamlSource } from '../../core/config/yaml-source.js';
import { recordNow } from '../../core/world/record-now.js';
import type { World } from '../../core/world/world.js';
import { prepareRun } from '../shared/process/start.js';
import { recordEnd } from '../shared/record-end.js';
import { firstCleanRound } from './clean-rounds.js';
import type { BatchPlan } from './plan.js';
import { tryAndCompare } from './rounds.js';
import { Runner } from './runner.js';
import { runTask, type Task } from './task.js';

/** Each wait of the run has a limit of its own, so the run needs no deadline. */
export function startBatch(world: World, plan: BatchPlan, source: Pick<YamlSource, 'placeOf'>): void {
  const { data } = world;
  if (!data) throw new TypeError('Only the real world runs commands.');
  for (const path of plan.input) data.bringIn(path);
  // Without services, `prepare` runs only once, so that it may make random input.
  const preparesEachRound = plan.services.length > 0;
  if (preparesEachRound) data.keep();
  prepareRun(world, plan, source, (prepared) => {
    if (!preparesEachRound) data.keep();
    runTask(world.clock, drill(new Runner(prepared, plan, data)));
  });
}

function* drill(runner: Runner): Task {
  const { world } = runner.prepared;
  recordNow(world, 'phase-began', { phase: 0 });
  const first = yield* firstCleanRound(runner);
  const abandoned = 'why' in first ? first : yield* tryAndCompare(runner, first);
  if (abandoned) recordNow(world, 'batch-abandoned', abandoned);
  recordEnd(world, { reason: 'complete' });
}
