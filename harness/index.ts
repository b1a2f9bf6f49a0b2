/** The library: run or accept an experiment, or run a check; get the result, assert on it. */

export { BadInputError } from './core/primitives/bad-input.js';
export type { Verdict } from './judge/verdict.js';
export type { KnownFinding as Finding, KnownMetrics as Metrics } from './kinds/experiment/names.js';
export type { RunResult } from './kinds/experiment/result.js';
export { type AcceptResult, acceptExperiment } from './library/accept.js';
export { assertPassed } from './library/assert-passed.js';
export { type CheckResult, check } from './library/check.js';
export type { CheckOptions } from './library/check-options.js';
export type { AcceptOptions, LoadOptions, RunOptions } from './library/experiment-options.js';
export { type Experiment, loadExperiment } from './library/load.js';
export { runExperiment } from './library/run.js';
export type { ExperimentSettings } from './library/settings.js';
