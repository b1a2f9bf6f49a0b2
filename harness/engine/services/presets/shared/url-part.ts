/** Escapes more than a URL needs, so that the result is also plain text to a shell. */
export const urlPart = (text: string): string =>
  encodeURIComponent(text).replace(/[!'()*~]/g, (character) => `%${character.charCodeAt(0).toString(16)}`);
