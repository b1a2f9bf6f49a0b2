import { relative, resolve } from 'node:path';
import type { Experiment } from '../../../../kinds/experiment/experiment.js';
import type { CheckTarget, TargetOptions } from '../../check-target.js';

export interface BatchTarget extends CheckTarget {
  /** From --experiment. The drills replace its interruption and what it expects. */
  readonly base?: Pick<Experiment<'batch'>, 'settings' | 'secrets' | 'placeOf'>;
  /** Where the command runs, from the working directory. */
  readonly cwd: string;
}

export function targetOf(options: TargetOptions, experiment: Experiment | undefined): BatchTarget {
  if (experiment?.kind !== 'batch') return { ...options, cwd: '.' };
  const { command = [], cwd = '.' } = experiment.settings.worker;
  return {
    ...options,
    base: experiment,
    command: [command].flat(),
    cwd: relative('.', resolve(experiment.dir, cwd)) || '.',
  };
}
