import { escapeWorkflowCommands, onGitHubActions } from '../output/ci/github.js';
import { JSON_VERSION } from '../output/text/json-version.js';

const line = (text: string): string => `${onGitHubActions() ? escapeWorkflowCommands(text) : text}\n`;

export function print(text: string): void {
  process.stdout.write(line(text));
}

export function warn(text: string): void {
  process.stderr.write(line(text));
}

/** With --json, this one document is all that standard output gets. */
export function printJson(document: object): void {
  // These escapes change no value, and leave nothing for a terminal or a CI runner to act on.
  const text = JSON.stringify({ version: JSON_VERSION, ...document }, null, 2).replace(
    /#(?=#\[)|[\u007F-\u009F]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  process.stdout.write(`${text}\n`);
}
