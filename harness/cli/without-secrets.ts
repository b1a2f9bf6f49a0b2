import { secretsInArguments, secretsInVariables } from '../config/secrets/find.js';
import { valueMasker } from '../config/secrets/mask.js';

/** An error may come before any experiment is read, and quote the command line. */
export const secretsOfProcess = (): string[] => [
  ...secretsInArguments(process.argv.slice(2)),
  ...secretsInVariables(process.env),
];

export const withoutSecrets = (text: string): string => valueMasker(secretsOfProcess())(text);
