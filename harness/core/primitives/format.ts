/** Formats numbers, durations and lists for use in sentences. */

/** "1,500". Findings call this as they are loaded, and the first use of Intl would cost every command 15 ms. */
export const formatNumber = (count: number): string =>
  count < 1000 ? String(count) : String(Number(count.toFixed(3))).replace(/\B(?=(\d{3})+\b)/g, ',');

export function pluralise(count: number, noun: string, plural = `${noun}s`): string {
  return `${formatNumber(count)} ${count === 1 ? noun : plural}`;
}

export const countRequests = (count: number): string => pluralise(count, 'request');

/** "No request was", "1 request was", "6 requests were". It begins a sentence if the count can be 0. */
export const requestsWere = (count: number): string =>
  count === 0 ? 'No request was' : pluralise(count, 'request was', 'requests were');

export function formatDuration(ms: number): string {
  if (ms < 999.5) return `${ms < 1 ? Number(ms.toFixed(1)) : Math.round(ms)} ms`;
  if (ms < 120_000) return `${Number((ms / 1000).toFixed(ms < 10_000 ? 2 : 1))} s`;
  if (ms >= 172_800_000) return `${Number((ms / 86_400_000).toFixed(1))} d`;
  return ms < 7_200_000 ? `${Number((ms / 60_000).toFixed(1))} min` : `${Number((ms / 3_600_000).toFixed(1))} h`;
}

/** Adds a full stop without capitalising, for text that may begin with a name. */
export const withFullStop = (text: string): string => text.replace(/(?<=[^.?!])$/, '.');

export function formatList(items: readonly string[]): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} and ${items.at(-1)}`;
}

/** The first items, then "3 more" for the rest. */
export function firstFew(items: readonly string[], most: number): string[] {
  return items.length > most ? [...items.slice(0, most), `${formatNumber(items.length - most)} more`] : [...items];
}

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Joins those of the sentences that apply. */
export const sentences = (...all: readonly (string | 0 | false | undefined)[]): string => all.filter(Boolean).join(' ');

export const sentence = (text: string): string => capitalised(withFullStop(text));
