import { BadInputError } from '../../core/primitives/bad-input.js';
import { suggest } from '../../core/primitives/suggest.js';
import type { FindingCode } from '../../kinds/experiment/names.js';
import { KINDS } from '../../kinds/index.js';
import type { GivenOptions } from '../../kinds/shared/check-options.js';
import type { CheckTarget } from './check-target.js';
import { DRILL_GROUPS, type Drill } from './drill.js';

export interface DrillSelection {
  readonly drills: readonly Drill[];
  /** --only or --skip leaves some out. */
  readonly isPartial: boolean;
  /** What is left out, and how to put it in. */
  readonly notTried: readonly string[];
  /** The entries of `notTried` that only lack an option, each with that option. */
  readonly lackingOptions: ReadonlyMap<string, string>;
}

const isOn = ({ option }: Drill, target: CheckTarget): boolean =>
  option === undefined || option.given(target) !== undefined;

/** The default set and those that the options add, within `only` and without `skip`. The control, which is first, always runs. */
export function selectDrills(
  listed: readonly Drill[],
  target: CheckTarget,
  { only, skip }: Pick<GivenOptions, 'only' | 'skip'>,
): DrillSelection {
  const all = listed.flatMap((drill) => (isOn(drill, target) ? (drill.variants?.(target) ?? drill) : drill));
  const named = (source: string, lists: readonly string[]): Drill[] =>
    lists
      .flatMap((list) => list.split(','))
      .flatMap((typed) => {
        const name = typed.trim();
        const drill = [...listed, ...all].find((each) => each.name === name);
        const ofGroup = all.filter(({ group }) => name === `${group}-drills`);
        const refusal = drill
          ? source === '--only' && whyNotRun(drill, target)
          : ofGroup.length === 0 && `"${name}" is not a drill. ${suggest(name, namesOf(all))}`;
        if (refusal) throw new BadInputError({ place: { source }, message: refusal });
        return drill ? (drill.variants?.(target) ?? drill) : ofGroup;
      });
  const [wanted, unwanted] = [only && named('--only', only), skip && named('--skip', skip)];
  const isIn = (list: readonly Drill[] | undefined, drill: Drill): boolean | undefined =>
    list?.some(({ name }) => name === drill.name);

  const unfit = all.filter((drill) => isOn(drill, target) && drill.unfitFor?.(target));
  const fit = all.filter((drill) => isOn(drill, target) && !unfit.includes(drill));
  const drills = fit.filter((drill) => drill === all[0] || ((isIn(wanted, drill) ?? true) && !isIn(unwanted, drill)));
  const leftOut = fit.filter((drill) => !drills.includes(drill)).map(({ name }) => name);
  const leftOutBy = [only && '--only', skip && '--skip'].filter(Boolean).join(' and ');
  const switchedOff = all.flatMap((drill) => {
    const { why, isCovered } = drill.option?.unavailable?.(target) ?? {};
    if (!drill.option || isOn(drill, target) || isCovered) return [];
    const { tries, usage } = drill.option;
    return { text: `${tries} (${why ?? usage})`, lacks: why ? undefined : usage };
  });
  return {
    drills,
    isPartial: leftOut.length > 0,
    notTried: [
      ...(leftOut.length > 0 ? [`${leftOut.join(', ')} (left out by ${leftOutBy})`] : []),
      ...unfit.map((drill) => `${drill.name} (${drill.unfitFor?.(target)})`),
      ...switchedOff.map(({ text }) => text),
    ],
    lackingOptions: new Map(switchedOff.flatMap(({ text, lacks }) => (lacks ? [[text, lacks]] : []))),
  };
}

/** `crash` is a drill, so its group goes by `crash-drills`. */
const namesOf = (drills: readonly Drill[]): string[] => [
  ...drills.map(({ name }) => name),
  ...DRILL_GROUPS.map((group) => `${group}-drills`),
];

function whyNotRun(drill: Drill, target: CheckTarget): string | undefined {
  const unavailable = drill.option?.unavailable?.(target);
  if (unavailable) return `the drill "${drill.name}" cannot run: ${unavailable.why}. Leave it out.`;
  const unfit = drill.unfitFor?.(target);
  if (unfit) return `the drill "${drill.name}" cannot run, since ${unfit}.`;
  return isOn(drill, target) ? undefined : `the drill "${drill.name}" needs ${drill.option?.usage}. Add it.`;
}

/** The codes that --ignore lists. */
export function ignoredCodes(kind: keyof typeof KINDS, lists: readonly string[] = []): FindingCode[] {
  const known = Object.keys(KINDS[kind].rules) as FindingCode[];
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
