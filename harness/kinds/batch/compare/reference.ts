import { union } from 'd3-array';
import { mapDefined } from '../../../core/primitives/amounts.js';
import { type Figure, isWrong, readingsIn } from './figures.js';
import { type Files, type Likeness, learnLikeness, quoted, stampOf } from './likeness.js';
import { type CleanPlaces, findLogs, type Log } from './logs.js';
import type { Mask } from './masks.js';
import type { Places } from './places.js';

/** The names of one series, such as invoice-1.txt and invoice-2.txt, have one shape. */
const shapeOf = (name: string): string => name.replace(/\d+/g, '*');

/** What the clean rounds show. */
export class Reference {
  /** What a clean run makes, changes or removes. */
  readonly results: readonly string[];
  readonly changedBySecondRun: readonly string[];
  /** The results that tell of the runs. Only their totals are compared. */
  readonly logs: ReadonlyMap<string, Log>;
  readonly #before: Places;
  readonly #sets: readonly (readonly Places[])[];
  readonly #once: Places;
  readonly #shapes: ReadonlySet<string>;
  readonly #likenesses = new Map<string, Likeness>();
  /** Most rounds leave the same files, and a large one takes long to compare. */
  readonly #differences = new Map<string, string | undefined>();
  readonly #hide: Mask;

  /** `hide` masks secrets. */
  constructor(clean: CleanPlaces, hide: Mask) {
    const { before, onces, twices } = clean;
    const [once = before, twice = before] = [onces[0], twices[0]];
    [this.#before, this.#once, this.#sets, this.#hide] = [before, once, [onces, twices], hide];
    const places = [...union(before.keys(), once.keys(), twice.keys())];
    this.#shapes = new Set(places.map(shapeOf));
    this.results = places.filter((place) => stampOf(before.get(place)) !== stampOf(once.get(place)));
    this.changedBySecondRun = places.filter((place) => this.#differenceAt(place, twice, once));
    this.logs = findLogs(clean, this.results, this.changedBySecondRun);
  }

  likenessOf(place: string): Likeness {
    const known = this.#likenesses.get(place);
    if (known) return known;
    const sets = this.#sets.map((set) => set.map((places) => places.get(place) ?? []));
    // Whether a second run makes a second file can depend on the clock.
    const likeness = learnLikeness(
      sets.map((set) => set.filter(({ length }) => length === set[0]?.length)),
      this.#hide,
    );
    this.#likenesses.set(place, likeness);
    return likeness;
  }

  /** No clean run has such a file at its start or its end. */
  isLeftover(place: string): boolean {
    return !this.#shapes.has(shapeOf(place));
  }

  differencesOf(found: Places): string[] {
    const from = (clean: Places): string[] =>
      [...union(clean.keys(), found.keys())].flatMap((place) => {
        if (this.isLeftover(place)) return [];
        const log = this.logs.get(place);
        const difference = log
          ? this.#otherFigure(place, found, clean, (...numbers) => isWrong(...numbers, log.isAppended))
          : this.#differenceAt(place, found, clean);
        return difference ? `${place} ${difference}` : [];
      });
    return this.#sets.flat().some((clean) => from(clean).length === 0) ? [] : from(this.#once);
  }

  /** The logs with a number that no clean run leaves. It may be a wrong total, or a true count of the rerun's work. */
  doubtsAbout(found: Places): string[] {
    const isNew = ({ once, twice }: Figure, value: number | undefined): boolean =>
      value !== undefined && value !== once && value !== twice;
    return [...this.logs.keys()].flatMap(
      (place) => mapDefined(this.#otherFigure(place, found, this.#once, isNew), (seen) => `${place} ${seen}`) ?? [],
    );
  }

  #otherFigure(
    place: string,
    foundIn: Places,
    cleanIn: Places,
    counts: (figure: Figure, found: number | undefined, clean: number) => boolean,
  ): string | undefined {
    const figures = this.logs.get(place)?.figures ?? [];
    if (figures.length === 0) return undefined;
    const [foundReadings, cleanReadings] = [readingsIn(foundIn.get(place)), readingsIn(cleanIn.get(place))];
    for (const figure of figures) {
      const [found, clean] = [foundReadings.get(figure.field), cleanReadings.get(figure.field)];
      if (clean && counts(figure, found?.value, clean.value))
        return `has ${found ? quoted(found.line, this.#hide) : 'nothing'}, where a clean run leaves ${quoted(clean.line, this.#hide)}`;
    }
    return undefined;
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
}
