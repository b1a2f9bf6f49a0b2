import { BadInputError } from '../../core/primitives/bad-input.js';
import { suggest } from '../../core/primitives/suggest.js';
import type { FindingCode } from '../../kinds/experiment/names.js';
import { KINDS } from '../../kinds/index.js';
import type { CheckTarget } from './check-target.js';
import type { Drill } from './drill.js';

export interface DrillSelection {
  readonly drills: readonly Drill[];
  /** --only leaves some out. */
  readonly isPartial: boolean;
  /** What is left out, and how to put it in. */
  readonly notTried: readonly string[];
}

/** The default set and those that the options add, or just those in `only`. The control, which is first, always runs. */
export function selectDrills(all: readonly Drill[], target: CheckTarget, only?: readonly string[]): DrillSelection {
  const names = only?.flatMap((list) => list.split(',')).map((name) => name.trim());
  const isOn = ({ option }: Drill): boolean => option === undefined || option.given(target) !== undefined;
  const inputError = (message: string): BadInputError => new BadInputError({ place: { source: '--only' }, message });

  const known = all.map(({ name }) => name);
  for (const name of names ?? []) {
    const drill = all.find((each) => each.name === name);
    if (!drill) throw inputError(`"${name}" is not a drill. ${suggest(name, known)}`);
    const unavailable = drill.option?.unavailable?.(target);
    if (unavailable) throw inputError(`the drill "${name}" cannot run: ${unavailable.why}. Leave it out.`);
    const whyNot = drill.unfitFor?.(target);
    if (whyNot) throw inputError(`the drill "${name}" cannot run, since ${whyNot}.`);
    if (!isOn(drill)) throw inputError(`the drill "${name}" needs ${drill.option?.usage}. Add it.`);
  }
  const unfit = all.filter((drill) => isOn(drill) && drill.unfitFor?.(target));
  const fit = all.filter((drill) => isOn(drill) && !unfit.includes(drill));
  const drills = fit.filter((drill) => drill === all[0] || (names?.includes(drill.name) ?? true));
  const leftOut = fit.filter((drill) => !drills.includes(drill)).map(({ name }) => name);
  return {
    drills,
    isPartial: leftOut.length > 0,
    notTried: [
      ...(leftOut.length > 0 ? [`${leftOut.join(', ')} (left out by --only)`] : []),
      ...unfit.map((drill) => `${drill.name} (${drill.unfitFor?.(target)})`),
      ...all.flatMap((drill) => {
        const { why, isCovered } = drill.option?.unavailable?.(target) ?? {};
        return !drill.option || isOn(drill) || isCovered ? [] : `${drill.option.tries} (${why ?? drill.option.usage})`;
      }),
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
