import { BadInputError } from '../../core/primitives/bad-input.js';
import { suggest } from '../../core/primitives/suggest.js';
import type { FindingCode } from '../../kinds/experiment/names.js';
import { KINDS } from '../../kinds/index.js';
import type { CheckTarget } from './check-target.js';
import type { Drill } from './drill.js';
import { CONTROL, DRILLS } from './drills.js';
import type { Pid1Coverage } from './pid1-drill.js';
import { PID_1 } from './pid1-drill.js';

export interface DrillSelection {
  readonly drills: readonly Drill[];
  /** What is left out, and how to put it in. */
  readonly notTried: readonly string[];
}

/** The default set and those that the options add, or just those in `only`. The control always runs. */
export function selectDrills(
  target: CheckTarget,
  only: readonly string[] | undefined,
  pid1: Pid1Coverage,
): DrillSelection {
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
    if (drill === PID_1 && pid1 !== 'drilled' && pid1 !== 'not-asked')
      throw inputError(`the drill "${name}" cannot run: ${whyNoPid1Drill(pid1)}. Leave it out.`);
    const whyNot = drill?.unfitFor?.(target);
    if (whyNot) throw inputError(`the drill "${name}" cannot run, since ${whyNot}.`);
    if (drill && !isOn(drill)) throw inputError(`the drill "${name}" needs ${drill.option?.usage}. Add it.`);
  }
  const unfit = DRILLS.filter((drill) => isOn(drill) && drill.unfitFor?.(target));
  const fit = DRILLS.filter((drill) => isOn(drill) && !unfit.includes(drill));
  const drills = fit.filter(({ name }) => names?.includes(name) ?? true);
  const leftOut = fit.filter((drill) => !drills.includes(drill)).map(({ name }) => name);
  return {
    drills,
    notTried: [
      ...(leftOut.length > 0 ? [`${leftOut.join(', ')} (left out by --only)`] : []),
      ...unfit.map((drill) => `${drill.name} (${drill.unfitFor?.(target)})`),
      ...DRILLS.flatMap((drill) => {
        if (!drill.option || isOn(drill) || (drill === PID_1 && pid1 === 'settled')) return [];
        const { tries, usage } = drill.option;
        return `${tries} (${drill === PID_1 && typeof pid1 === 'object' ? whyNoPid1Drill(pid1) : usage})`;
      }),
    ],
  };
}

const whyNoPid1Drill = (pid1: Exclude<Pid1Coverage, 'drilled' | 'not-asked'>): string =>
  pid1 === 'settled'
    ? 'the server is PID 1 in every drill already, or has an init'
    : `this system gives no PID namespace: ${pid1.whyNot}`;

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
