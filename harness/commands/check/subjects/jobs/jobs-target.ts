import { relative, resolve } from 'node:path';
import type { YamlSource } from '../../../../core/config/yaml-source.js';
import type { Experiment } from '../../../../kinds/experiment/experiment.js';
import type { JobsSettings } from '../../../../kinds/jobs/schema.js';
import type { CheckTarget, TargetOptions } from '../../check-target.js';

export interface JobsTarget extends CheckTarget {
  /** From --experiment. The drills replace its faults and what it expects, and the options are laid over the rest. */
  readonly base: Pick<YamlSource, 'placeOf'> & {
    readonly secrets: readonly string[];
    /** `worker.cwd` starts from the working directory. */
    readonly settings: JobsSettings;
  };
}

export function targetOf(options: TargetOptions, experiment: Experiment | undefined): JobsTarget {
  if (experiment?.kind !== 'jobs') throw new Error('A queue worker is drilled from an experiment of kind jobs.');
  const { settings, dir, secrets, placeOf } = experiment;
  const worker = { ...settings.worker, cwd: relative('.', resolve(dir, settings.worker.cwd ?? '.')) || '.' };
  return {
    ...options,
    command: [worker.command ?? []].flat(),
    base: { secrets, placeOf, settings: { ...settings, worker } },
  };
}
