/** Options that several commands share, so that each means the same everywhere. */

import { InvalidArgumentError, Option } from 'commander';
import { LIMITS } from '../core/config/limits.js';
import type { WorldName } from '../core/history/events.js';
import { LANGUAGES } from '../core/primitives/label.js';
import { PROFILE_NAMES } from '../engine/supervisor/profile.js';
import type { Shard } from '../kinds/experiment/suite.js';
import { FORMATS } from '../output/ci/formats.js';

export interface CommonOptions {
  readonly results: string;
  readonly sim?: boolean;
  readonly json?: boolean;
  readonly verbose?: boolean;
  readonly parallel?: number;
  readonly repeat?: number;
  readonly set?: readonly string[];
  readonly profile?: string;
  readonly runner?: string;
}

export const worldOf = ({ sim }: Pick<CommonOptions, 'sim'>): WorldName => (sim ? 'simulated' : 'real');

export function wholeNumber(most: number, least = 1): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Write a whole number from ${least} to ${most}.`);
  };
}

export const repeatable = (value: string, earlier: readonly string[] = []): string[] => [...earlier, value];

export const sim = (): Option => new Option('--sim', 'run in the simulated world, on virtual time');
export const json = (): Option => new Option('--json', 'print one JSON document, and nothing else, on standard output');
export const verbose = (): Option =>
  new Option('--verbose', 'also say how busy the machine was in each run, and all that a check did not try');
export const results = (): Option =>
  new Option('--results <dir>', 'the folder that holds baselines/ and runs/').default('results');
export const runner = (): Option =>
  new Option('--runner <label>', 'the machine that ranges of varying metrics are kept for');
export const set = (): Option =>
  new Option('--set <key.path=value>', 'override a setting; may be repeated').argParser(repeatable);
export const repeat = (meaning: string): Option =>
  new Option('--repeat <n>', meaning).argParser(wholeNumber(LIMITS.repeat));
export const parallel = (): Option =>
  new Option('--parallel <n>', 'run this many at once (default: 1, so that none disturbs another)').argParser(
    wholeNumber(256),
  );
export const formats = (): Option[] =>
  Object.entries(FORMATS).map(([name, { help }]) => new Option(`--${name} <file>`, help));
export const allowInconclusive = (): Option =>
  new Option('--allow-inconclusive', 'exit with 0 rather than 3 for inconclusive runs');
export const strict = (): Option =>
  new Option(
    '--strict',
    'as --require-baseline; also fail on a missing program, a baseline with no experiment, or a metric that was not compared',
  );
export const worlds = (): Option =>
  new Option('--worlds <names>', 'the worlds that must have runs (default: those of earlier pipelines)').argParser(
    (text): WorldName[] =>
      text.split(',').map((part) => {
        const name = part.trim();
        if (name === 'real' || name === 'simulated') return name;
        throw new InvalidArgumentError('Write real, simulated, or real,simulated.');
      }),
  );
export const shard = (meaning = 'run only the i-th of n even parts of the suite'): Option =>
  new Option('--shard <i/n>', meaning).argParser((text): Shard => {
    const [, index = 0, of = 0] = /^(\d{1,4})\/(\d{1,4})$/.exec(text)?.map(Number) ?? [];
    if (index >= 1 && index <= of) return { index, of };
    throw new InvalidArgumentError('Write I/N, with I from 1 to N, as in 2/4.');
  });
export const profile = (): Option =>
  new Option('--profile <platform>', "take a platform's defaults for what is not set").choices(PROFILE_NAMES);

export const locale = (meaning: string): Option => new Option('--locale <language>', meaning).choices(LANGUAGES);
