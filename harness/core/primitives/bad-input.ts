/** Where a problem is: a file, with its line where known, or a command-line option. */
export interface SourceLocation {
  readonly source: string;
  readonly line?: number;
  /** The source is an option that sets this one key, so naming the key would add nothing. */
  readonly standsForKey?: true;
}

export interface Problem {
  readonly place?: SourceLocation;
  /** The YAML key at fault, such as `supervisor.stop.grace`. */
  readonly key?: string;
  /** The cause, then the fix. */
  readonly message: string;
}

/** Something that the user can fix. The command line prints it without a stack and exits with 2. */
export class BadInputError extends Error {
  override readonly name = 'BadInputError';
  readonly problems: readonly Problem[];

  constructor(problems: string | Problem | readonly Problem[]) {
    const all = typeof problems === 'string' ? [{ message: problems }] : [problems].flat();
    const list = [...new Map(all.map((problem) => [describeProblem(problem), problem])).values()];
    super(list.map(describeProblem).join('\n'));
    this.problems = list;
  }
}

export function describeProblem({ place, key, message }: Problem): string {
  const where = place?.line === undefined ? place?.source : `${place.source}:${place.line}`;
  return [where, place?.standsForKey ? undefined : key, message].filter(Boolean).join(': ');
}

/** Maps every item, and reports the problems of all of them together. */
export function mapCollectingErrors<Item, Value>(items: readonly Item[], map: (item: Item) => Value): Value[] {
  const problems: Problem[] = [];
  const values = items.flatMap((item) => {
    try {
      return [map(item)];
    } catch (error) {
      if (!(error instanceof BadInputError)) throw error;
      problems.push(...error.problems);
      return [];
    }
  });
  if (problems.length > 0) throw new BadInputError(problems);
  return values;
}

/** Whether `read` accepts its input. */
export function isValid(read: () => unknown): boolean {
  try {
    read();
    return true;
  } catch (error) {
    if (error instanceof BadInputError) return false;
    throw error;
  }
}
