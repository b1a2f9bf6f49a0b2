import type { FindingCode } from '../experiment/names.js';
import { KINDS } from '../kinds/index.js';
import { BadInputError } from '../primitives/bad-input.js';
import { suggest } from '../primitives/suggest.js';
import type { Drill } from './drill.js';
import { CONTROL, DRILLS } from './drills.js';
import type { CheckTarget } from './target.js';

export interface DrillSelection {
  readonly drills: readonly Drill[];
  /** What is left out, and how to put it in. */
  readonly notTried: readonly string[];
}

/** The default set and those that the options add, or just those in `only`. The control always runs. */
export function selectDrills(target: CheckTarget, only: readonly string[] | undefined): DrillSelection {
  const names = only?.flatMap((list) => list.split(',')).map((name) => name.trim());
  const isOn = ({ option }: Drill): boolean => option === undefined || target[option.key] !== undefined;
  const inputError = (message: string): BadInputError => new BadInputError({ place: { source: '--only' }, message });

  for (const name of names ?? []) {
    const drill = DRILLS.find((each) => each.name === name);
    if (!drill && name !== CONTROL.name)
      throw inputError(
        `"${name}" is not a drill. ${suggest(
          name,
          [CONTROL, ...DRILLS].map((each) => each.name),
        )}`,
      );
    if (drill && !isOn(drill)) throw inputError(`the drill "${name}" needs ${drill.option?.usage}. Add it.`);
  }
  const drills = DRILLS.filter((drill) => isOn(drill) && (names?.includes(drill.name) ?? true));
  const leftOut = DRILLS.filter((drill) => isOn(drill) && !drills.includes(drill)).map(({ name }) => name);
  return {
    drills,
    notTried: [
      ...(leftOut.length > 0 ? [`${leftOut.join(', ')} (left out by --only)`] : []),
      ...DRILLS.flatMap((drill) =>
        drill.option && !isOn(drill) ? `${drill.option.tries} (${drill.option.usage})` : [],
      ),
    ],
  };
}

/** The codes that --ignore lists. */
export function ignoredCodes(lists: readonly string[] = []): FindingCode[] {
  const known = Object.keys(KINDS.http.rules) as FindingCode[];
  const codes = lists
    .flatMap((list) => list.split(','))
    .map((typed) => {
      const code = known.find((each) => each === typed.trim().toLowerCase());
      if (code) return code;
      const fix = suggest(typed.trim(), known, '`exitdrill explain` lists them.');
      throw new BadInputError({
        place: { source: '--ignore' },
        message: `"${typed}" is not a finding of check. ${fix}`,
      });
    });
  return [...new Set(codes)];
}
