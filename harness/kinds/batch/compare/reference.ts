import { sum, union } from 'd3-array';
import { mapDefined } from '../../../core/primitives/amounts.js';
import { type Files, type Likeness, learnLikeness, stampOf } from './likeness.js';
import { type Mask, withoutTimes } from './masks.js';
import { isNamedAsLog, isNamedAsTotal } from './names.js';
import type { Places } from './places.js';

/** What tells of the runs themselves, as "started" and "finished" or a summary do: so many files, and lines from each run. */
const MOST_ABOUT_RUNS = { files: 3, appended: 3, rewritten: 12 } as const;

const linesAt = (place: string, places: Places): number => sum(places.get(place) ?? [], ({ lines }) => lines.length);

const numbersAt = (place: string, places: Places): number[] =>
  (places.get(place) ?? []).flatMap(({ lines }) =>
    lines.flatMap((line) => withoutTimes(line).match(/\d+(\.\d+)?/g) ?? []).map(Number),
  );

/** The names of one series, such as invoice-1.txt and invoice-2.txt, have one shape. */
const shapeOf = (name: string): string => name.replace(/\d+/g, '*');

/** What the clean rounds show. */
export class Reference {
  /** What a clean run makes, changes or removes. */
  readonly results: readonly string[];
  readonly changedBySecondRun: readonly string[];
  /** The results that tell of the runs, and so rightly differ after an interruption. */
  readonly logs: readonly string[];
  readonly #before: Places;
  readonly #sets: readonly (readonly Places[])[];
  readonly #once: Places;
  readonly #twice: Places;
  readonly #shapes: ReadonlySet<string>;
  readonly #likenesses = new Map<string, Likeness>();
  /** Most rounds leave the same files, and a large one takes long to compare. */
  readonly #differences = new Map<string, string | undefined>();
  readonly #mask: Mask;

  constructor(before: Places, onces: readonly Places[], twices: readonly Places[], mask: Mask) {
    [this.#before, this.#sets, this.#mask] = [before, [onces, twices], mask];
    const [once = before, twice = before] = [onces[0], twices[0]];
    [this.#once, this.#twice] = [once, twice];
    const places = [...union(before.keys(), once.keys(), twice.keys())];
    this.#shapes = new Set(places.map(shapeOf));
    this.results = places.filter((place) => stampOf(before.get(place)) !== stampOf(once.get(place)));
    this.changedBySecondRun = places.filter((place) => this.#differenceAt(place, twice, once));
    const logs = [...this.results.filter((place) => this.#isNewLog(place)), ...this.#aboutRuns()];
    // With nothing else to show for its work, what the command writes to a log is its work.
    const hasOtherResult = this.results.some((place) => !logs.includes(place) && linesAt(place, once) > 0);
    this.logs = hasOtherResult ? logs : [];
  }

  likenessOf(place: string): Likeness {
    const known = this.#likenesses.get(place);
    if (known) return known;
    const sets = this.#sets.map((set) => set.map((places) => places.get(place) ?? []));
    // Whether a second run makes a second file can depend on the clock.
    const likeness = learnLikeness(
      sets.map((set) => set.filter(({ length }) => length === set[0]?.length)),
      this.#mask,
    );
    this.#likenesses.set(place, likeness);
    return likeness;
  }

  /** No clean run has such a file at its start or its end. */
  isLeftover(place: string): boolean {
    return !this.#shapes.has(shapeOf(place));
  }

  differencesOf(found: Places): string[] {
    const [onces = [], twices = []] = this.#sets;
    const from = (clean: Places): string[] =>
      [...union(clean.keys(), found.keys())].flatMap((place) => {
        if (this.logs.includes(place) || this.isLeftover(place)) return [];
        return mapDefined(this.#differenceAt(place, found, clean), (difference) => `${place} ${difference}`) ?? [];
      });
    const isClean = [...onces, ...twices].some((clean) => from(clean).length === 0);
    return isClean ? [] : from(this.#once);
  }

  #differenceAt(place: string, foundIn: Places, cleanIn: Places): string | undefined {
    const [found, clean] = [foundIn.get(place), cleanIn.get(place)];
    if (stampOf(found) === stampOf(clean)) return undefined;
    if (!found) return 'is missing';
    if (!clean)
      return this.#before.has(place)
        ? 'is still there, and a clean run removes it'
        : 'is there, and a clean run leaves no such file';
    const damage = found.find((each) => each.damage)?.damage;
    if (damage && !clean.some((each) => each.damage)) return `cannot be read (${damage})`;
    const key = [place, stampOf(found), stampOf(clean)].join('\n');
    if (!this.#differences.has(key)) this.#differences.set(key, this.#differenceIn(place, found, clean));
    return this.#differences.get(key);
  }

  #differenceIn(place: string, found: Files, clean: Files): string | undefined {
    const { difference } = this.likenessOf(place);
    // A name with the time in it gives each run a file of its own, or not, as the clock falls.
    const isOnePerRun = place.includes('*') && clean.length === 1 && found.every((file) => !difference([file], clean));
    return isOnePerRun ? undefined : difference(found, clean);
  }

  /** A copy of a log is data. */
  #isNewLog(place: string): boolean {
    if (!isNamedAsLog(place) || linesAt(place, this.#before) > 0) return false;
    const stamp = stampOf(this.#once.get(place));
    return ![...this.#before.values()].some((files) => stampOf(files) === stamp);
  }

  /** Where a second clean run changes more than a few small files, it does the work again, and those may be totals. */
  #aboutRuns(): string[] {
    const changed = this.changedBySecondRun.filter((place) => !this.#isNewLog(place));
    const { files, appended, rewritten } = MOST_ABOUT_RUNS;
    if (changed.length > files) return [];
    const counted = changed.map((place) => {
      const [before = 0, once = 0, twice = 0] = [this.#before, this.#once, this.#twice].map((each) =>
        linesAt(place, each),
      );
      const grows = once > before && twice > once && Math.max(once - before, twice - once) <= appended;
      return { place, grows, isSummary: before === 0 && once > 0 && once <= rewritten && twice === once };
    });
    const isIdle = counted.every(({ grows, isSummary }) => grows || isSummary);
    return counted.flatMap(({ place, grows }) => ((grows || isIdle) && !this.#isTotal(place) ? place : []));
  }

  /** A summary tells of one run, and a total adds the runs up. A count of the runs themselves goes from 1 to 2. */
  #isTotal(place: string): boolean {
    const [onces = [], twices = []] = this.#sets.map((set) => set.map((places) => numbersAt(place, places)));
    const [once = []] = onces;
    const doubles = (number: number, index: number): boolean =>
      number > 1 && twices.every((twice) => twice.length === once.length && twice[index] === 2 * number);
    return isNamedAsTotal(place) || once.some(doubles);
  }
}
