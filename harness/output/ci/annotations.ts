import { relative, resolve } from 'node:path';
import type { RunResult } from '../../kinds/experiment/result.js';
import { HOW_TO_ACCEPT } from '../text/accepted-errors.js';
import { exitLinesWithin } from '../text/exits.js';
import { noticesOf, type SuiteSummary, titleOf } from '../text/suite-summary.js';
import { sourceOf } from '../timeline/outcomes.js';
import { sanitise } from '../timeline/sanitise.js';

/** GitHub cuts a message at 4,096 characters. */
const MOST_CHARACTERS_OF_EXITS = 3000;

/** One GitHub workflow command for each problem, at its line in the experiment file. */
export function annotations({ runs, gaps, notes }: SuiteSummary): string[] {
  return [
    ...runs.flatMap(annotationsOf),
    ...gaps.map(({ reason }) => command('error', { title: 'exitdrill' }, reason)),
    ...notes.map((note) => command('notice', { title: 'exitdrill' }, note)),
  ];
}

function annotationsOf(run: RunResult): string[] {
  const { verdict, reason = '', missed, acceptWith } = run;
  const file = run.file && relative(process.env.GITHUB_WORKSPACE ?? '.', resolve(run.file));
  const at = (line = 1): Properties => ({ ...(file && { file, line }), title: `${titleOf(run)} (${sourceOf(run)})` });
  const notices = (
    verdict === 'pass' ? noticesOf(run) : (run.notices ?? []).filter((notice) => !reason.includes(notice))
  ).map((notice) => command('notice', at(), notice));
  if (verdict === 'pass') return notices;
  if (verdict === 'skipped' || run.metGoal === false) return [];
  const exits = exitLinesWithin(run, MOST_CHARACTERS_OF_EXITS);
  if (verdict === 'inconclusive')
    return [command('warning', at(missed[0]?.line), `inconclusive: ${reason}`, exits), ...notices];
  const others = missed.slice(1).map(({ line, message }) => command('error', at(line), message));
  const text = acceptWith ? `${reason}. ${HOW_TO_ACCEPT} ${acceptWith}` : reason;
  return [command('error', at(missed[0]?.line), text, exits), ...others, ...notices];
}

type Properties = Readonly<Record<string, string | number>>;

function command(
  level: 'error' | 'warning' | 'notice',
  properties: Properties,
  message: string,
  more: readonly string[] = [],
): string {
  const escaped = (text: string, special: RegExp): string => sanitise(text).replace(special, encodeURIComponent);
  const pairs = Object.entries(properties).map(([name, value]) => `${name}=${escaped(String(value), /[%:,]/g)}`);
  return `::${level} ${pairs.join(',')}::${[message, ...more].map((line) => escaped(line, /%/g)).join('%0A')}`;
}
