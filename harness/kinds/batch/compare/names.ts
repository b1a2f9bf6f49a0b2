/** What the name of a file says about it. */

const TEMPORARY = /(^|[/._-])(lock|lck|pid)(\/|$)|\.(tmp|temp|part|partial|swp)$|(~|-journal|-wal|-shm)$/i;
/** Git keeps what no commit refers to, and its history of every attempt. */
const GITS_OWN = /(^|\/|\w)\.git\/(objects\/|logs\/|index$|(ORIG|FETCH)_HEAD$|COMMIT_EDITMSG$)/;
const LOG = /(^|[/._-])log(\.txt|\.jsonl)?$|\(table (\w+_)?logs?\)$/i;
const PROGRESS = /(^|\/)(progress(\.txt)?|nohup\.out|stderr(\.txt)?|logs?\/[^/]+\.(txt|out|err))$/i;
const TOTAL = /(^|[^a-z])(totals?|sums?|balances?|ledger|invoices?|payments?|payouts?)(?![a-z])[^/]*$/i;
const CACHE = /\/\.(cache|npm)\//;

/** A temporary file, or a lock. */
export const isTemporary = (name: string): boolean => TEMPORARY.test(name);

/** A lock, a temporary file, or what a program keeps only for itself. */
export const isScratch = (name: string): boolean => isTemporary(name) || GITS_OWN.test(name);

export const isNamedAsLog = (name: string): boolean => LOG.test(name) || PROGRESS.test(name);

export const isNamedAsTotal = (name: string): boolean => TOTAL.test(name);

export const isLogOrCache = (path: string): boolean => LOG.test(path) || CACHE.test(path);

/** A pattern names a file, a folder or a database, by its path or by the end of that. */
export const isExcluded = (name: string, patterns: readonly string[]): boolean =>
  patterns.some((pattern) => {
    const path = pattern.replace(/^(\{dir\}|\.)\/|\/$/g, '');
    const source = path.replace(/[^\w*]/g, '\\$&').replace(/\*+/g, '.*');
    return new RegExp(`(^|/)${source}($|/| \\(table )`).test(name);
  });
