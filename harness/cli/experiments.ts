import { type Override, readOverride } from '../core/config/overrides.js';
import { mapCollectingErrors } from '../core/primitives/bad-input.js';
import { sanitise } from '../output/timeline/sanitise.js';
import { EXIT } from './exit-codes.js';
import type { CommonOptions } from './options.js';
import { printJson, warn } from './output.js';

export function readOverrides({ set = [], profile }: Pick<CommonOptions, 'set' | 'profile'>): Override[] {
  const ofProfile =
    profile === undefined ? [] : [readOverride(`supervisor.profile=${profile}`, { source: '--profile' })];
  return [...ofProfile, ...mapCollectingErrors(set, (assignment) => readOverride(assignment))];
}

export function nothingFound(
  json = false,
  reason = 'there is no experiment under ./experiments',
  fix = '`exitdrill init` writes one, and `exitdrill list` shows those that are shipped.',
  heading = 'Nothing ran',
): number {
  warn(`${heading}: ${sanitise(reason)}. ${fix}`);
  if (json) printJson({ verdict: 'inconclusive', reason, reasonCode: 'nothing-ran', runs: [] });
  return EXIT.inconclusive;
}
