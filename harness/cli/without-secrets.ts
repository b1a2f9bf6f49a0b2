import { secretsInArguments, secretsInVariables } from '../core/config/secrets/find.js';
import { maskedProblems, valueMasker } from '../core/config/secrets/mask.js';
import type { Problem } from '../core/primitives/bad-input.js';

/** An error may come before any experiment is read, and quote the command line. */
const secretsOfProcess = (): string[] => [
  ...secretsInArguments(process.argv.slice(2)),
  ...secretsInVariables(process.env),
];

export const withoutSecrets = (text: string): string => valueMasker(secretsOfProcess())(text);

export const problemsWithoutSecrets = (problems: readonly Problem[]): Problem[] =>
  maskedProblems(problems, secretsOfProcess());
