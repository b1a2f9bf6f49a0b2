/** Keeps a Compose file's own text apart from the placeholders that are put into it. */

/** Stands for a brace of the user's that a run would take for the start of a placeholder. */
const BRACE = '\uE000';
const PLACEHOLDER = /\{(?=(?:port|dir|\w+\.(?:port|url)|fromEnv: ?\w+)\})/g;
const REFERENCE = /\{fromEnv:(\w+)\}/g;

/** Stands for a variable with no value until `taken` makes it a reference. No file's text can hold a NUL. */
export const unsetVariable = (name: string): string => `\0${name}\0`;

/** Every text of the file passes through here once. */
export const taken = (text: string): string =>
  text
    .replace(PLACEHOLDER, BRACE)
    .replace(/\0(\w+)\0/g, (_, name: string) => (name === 'PORT' ? '{port}' : `{fromEnv:${name}}`));

export const looksLikePlaceholder = (text: string): boolean => text.includes(BRACE);

export const asWritten = (text: string): string => text.replaceAll(BRACE, '{');

export const variablesIn = (text: string): string[] => [...text.matchAll(REFERENCE)].map(([, name = '']) => name);

/** One word for sh. The shell reads a secret itself, so that no quote in it can end the word. */
export function shellWord(word: string): string {
  if (/^(?:[\w@%+=:,./-]|\{(?:port|\w+\.(?:port|url))\})+$/.test(word)) return word;
  return `'${word.replaceAll("'", "'\\''")}'`
    .replace(REFERENCE, (_, name: string) => `'"$${name}"'`)
    .replaceAll('{dir}', "'{dir}'")
    .replaceAll(BRACE, "{''");
}
