import type { CheckTarget } from '../../check-target.js';
import type { BaseExperiment } from './base-experiment.js';
import type { Pid1Coverage } from './pid1-coverage.js';

export interface ServerTarget extends CheckTarget {
  readonly path: string;
  readonly method: string;
  /** From --experiment. The options are laid over it. */
  readonly base?: BaseExperiment;
  readonly pid1Coverage?: Pid1Coverage;
}
