const LONGEST_WORD = 40;

/** A word is taken for an id if it has a digit, several capitals among small letters, or a great length. */
const isId = (word: string): boolean =>
  (/\d/.test(word) && !/^v\d$/.test(word)) || (/([A-Z].*){3}/.test(word) && /[a-z]/.test(word)) || word.length > 32;

export const withoutIds = (text: string): string =>
  text
    .slice(0, 200)
    .replace(/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|[\w.%+-]+@[\w.-]+/gi, '0')
    .replace(/[\w-]+/g, (word) => (isId(word) ? `${/^([a-z]+[-_])+(?=[\d_-]+$)/.exec(word)?.[0] ?? ''}*` : word))
    .replace(/[^!-~]/g, '?')
    .slice(0, LONGEST_WORD);
