import { relative, resolve } from 'node:path';
import { worstFirst } from '../../judge/verdict.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import { HOW_TO_ACCEPT } from '../text/accepted-errors.js';
import { exitLinesWithin } from '../text/exits.js';
import { noticesOf, type SuiteSummary, titleOf } from '../text/suite-summary.js';
import { sourceOf } from '../timeline/outcomes.js';
import { sanitise } from '../timeline/sanitise.js';

/** GitHub cuts a message at 4,096 characters. */
const MOST_CHARACTERS_OF_EXITS = 3000;

/** GitHub shows the first ten annotations of each level in a step, and silently drops the rest. */
const MOST_OF_A_LEVEL = 10;
const LEVELS = ['error', 'warning', 'notice'] as const;

type Level = (typeof LEVELS)[number];

interface Annotation {
  readonly level: Level;
  readonly command: string;
}

/** GitHub workflow commands for the problems, each at its line in the experiment file. */
export function annotations({ runs, gaps, notes }: SuiteSummary): string[] {
  const ofRuns = runs.toSorted(worstFirst).map(annotationsOf);
  // No run's second annotation takes the place of another run's first.
  const byImportance = [
    ...gaps.map(({ reason }) => annotation('error', { title: 'exitdrill' }, reason)),
    ...notes.map((note) => annotation('notice', { title: 'exitdrill' }, note)),
    ...ofRuns.flatMap((each) => each.slice(0, 1)),
    ...ofRuns.flatMap((each) => each.slice(1)),
  ];
  return LEVELS.flatMap((level) => withinLimit(level, byImportance)).map(({ command }) => command);
}

function withinLimit(level: Level, all: readonly Annotation[]): Annotation[] {
  const ofLevel = all.filter((each) => each.level === level);
  if (ofLevel.length <= MOST_OF_A_LEVEL) return ofLevel;
  const shown = ofLevel.slice(0, MOST_OF_A_LEVEL - 1);
  const rest = `${ofLevel.length - shown.length} more ${level}s are not shown, since GitHub allows ${MOST_OF_A_LEVEL} in a step. See the step's log or the report.`;
  return [...shown, annotation(level, { title: 'exitdrill' }, rest)];
}

function annotationsOf(run: RunResult): Annotation[] {
  const { verdict, reason = '', missed, acceptWith } = run;
  const file = run.file && relative(process.env.GITHUB_WORKSPACE ?? '.', resolve(run.file));
  const at = (line = 1): Properties => ({ ...(file && { file, line }), title: `${titleOf(run)} (${sourceOf(run)})` });
  const notices = (
    verdict === 'pass' ? noticesOf(run) : (run.notices ?? []).filter((notice) => !reason.includes(notice))
  ).map((notice) => annotation('notice', at(), notice));
  if (verdict === 'pass') return notices;
  if (verdict === 'skipped' || run.metGoal === false) return [];
  const exits = exitLinesWithin(run, MOST_CHARACTERS_OF_EXITS);
  if (verdict === 'inconclusive')
    return [annotation('warning', at(missed[0]?.line), `inconclusive: ${reason}`, exits), ...notices];
  const others = missed.slice(1).map(({ line, message }) => annotation('error', at(line), message));
  const text = acceptWith ? `${reason}. ${HOW_TO_ACCEPT} ${acceptWith}` : reason;
  return [annotation('error', at(missed[0]?.line), text, exits), ...others, ...notices];
}

type Properties = Readonly<Record<string, string | number>>;

function annotation(level: Level, properties: Properties, message: string, more: readonly string[] = []): Annotation {
  const escaped = (text: string, special: RegExp): string => sanitise(text).replace(special, encodeURIComponent);
  const pairs = Object.entries(properties).map(([name, value]) => `${name}=${escaped(String(value), /[%:,]/g)}`);
  const text = [message, ...more].map((line) => escaped(line, /%/g)).join('%0A');
  return { level, command: `::${level} ${pairs.join(',')}::${text}` };
}
