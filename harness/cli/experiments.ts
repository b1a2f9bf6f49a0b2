import { type Override, readOverride } from '../config/overrides.js';
import type { Experiment } from '../experiment/experiment.js';
import { findExperimentFiles } from '../files/catalog.js';
import { readExperimentFile } from '../files/read-experiment.js';
import { mapCollectingErrors } from '../primitives/bad-input.js';
import { EXIT } from './exit-codes.js';
import type { CommonOptions } from './options.js';
import { printJson, warn } from './output.js';

export function readOverrides({ set = [], profile }: Pick<CommonOptions, 'set' | 'profile'>): Override[] {
  const ofProfile =
    profile === undefined ? [] : [readOverride(`supervisor.profile=${profile}`, { source: '--profile' })];
  return [...ofProfile, ...mapCollectingErrors(set, (assignment) => readOverride(assignment))];
}

export function readExperiments(
  references: readonly string[],
  options: Pick<CommonOptions, 'set' | 'profile'>,
): Experiment[] {
  const overrides = readOverrides(options);
  return mapCollectingErrors(findExperimentFiles(references), (file) => readExperimentFile(file, overrides));
}

export function nothingFound(
  json = false,
  reason = 'there is no experiment under ./experiments',
  fix = '`exitdrill init` writes one, and `exitdrill list` shows those that are shipped.',
): number {
  warn(`Nothing ran: ${reason}. ${fix}`);
  if (json) printJson({ verdict: 'inconclusive', reason, reasonCode: 'nothing-ran', runs: [] });
  return EXIT.inconclusive;
}
