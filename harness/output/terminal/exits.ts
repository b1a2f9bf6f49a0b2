import type { Exit } from '../../kinds/experiment/exits.js';
import { signatureOf } from '../../kinds/experiment/last-words.js';
import type { Judgement, RunResult } from '../../kinds/experiment/result.js';
import { isSurprising, shownExits, type WithExits } from '../text/exits.js';
import { titleOf } from '../text/suite-summary.js';
import { sanitise } from '../timeline/sanitise.js';
import { colour, paragraph } from './style.js';

/** A process's own lines are not wrapped, so that a trace keeps its shape and its paths can be clicked. */
export function describeExits(run: WithExits): string {
  return shownExits(run)
    .map(({ heading, lines, footer }) =>
      [
        paragraph(heading),
        ...lines.map((line) => `  ${colour.dim('│')} ${line}`.trimEnd()),
        ...(footer ? [`  ${colour.dim(footer)}\n`] : []),
      ].join('\n'),
    )
    .join('\n')
    .trimEnd();
}

/** For a command that prints only a line for each run: the crashes of the first run that had one and did not pass. */
export function firstCrash(runs: readonly RunResult[]): string {
  const run = runs.find(({ verdict, exits }) => verdict !== 'pass' && exits?.some(isSurprising));
  return run ? exitsIn(titleOf(run), { ...run, exits: run.exits?.filter(isSurprising) }) : '';
}

const exitsIn = (title: string, run: WithExits): string =>
  run.exits?.length ? `${paragraph(colour.dim(`In ${sanitise(title)}:`))}\n${describeExits(run)}` : '';

/** By drill: the exits behind each error or verdict, and any crash. What an earlier drill has shown is not repeated. */
export function exitsOfDrills(drills: readonly (WithExits & Judgement)[]): Map<string, string> {
  const seen = new Set<string>();
  const isNew = ({ who, name, how, code, signal, lines }: Exit): boolean => {
    const key = JSON.stringify([who, name, how, code, signal, signatureOf(lines)]);
    return !seen.has(key) && Boolean(seen.add(key));
  };
  return new Map(
    drills.map((drill) => {
      const { name, findings } = drill;
      const wentWrong = findings.some(({ severity }) => severity === 'error');
      const exits = drill.exits?.filter((exit) => (wentWrong || isSurprising(exit)) && isNew(exit));
      return [name, exitsIn(name, { ...drill, exits })];
    }),
  );
}
