/** A baseline knows an error by its code, and by what the error is about where a finding says that. */

import { formatList } from '../../core/primitives/format.js';
import type { Finding } from '../rule.js';

export interface NamedError<Code extends string = string> {
  readonly code: Code;
  /** Without this, the name covers every finding of the code. */
  readonly about?: string;
}

type Found<Code extends string = string> = Pick<Finding<Code>, 'code' | 'about'>;

/** One for each thing that the finding is about. */
export const errorsIn = <Code extends string>({ code, about }: Found<Code>): NamedError<Code>[] =>
  about?.map((each) => ({ code, about: each })) ?? [{ code }];

/** As in "orphan-left" and "invariant-broken: every order has a job". */
export const errorName = ({ code, about }: NamedError): string => (about === undefined ? code : `${code}: ${about}`);

export function readErrorName(name: string): NamedError {
  const [code = name, about] = name.split(/: (.*)/s);
  return about === undefined ? { code } : { code, about };
}

export const coversFinding = (names: readonly string[], finding: Found): boolean =>
  names.includes(finding.code) || errorsIn(finding).every((error) => names.includes(errorName(error)));

/** Says why an error is new, though the baseline has its code. */
export function withAcceptedPart<Shown extends Finding>(finding: Shown, names: readonly string[]): Shown {
  const accepted = names.map(readErrorName).flatMap(({ code, about }) => (code === finding.code && about) || []);
  if (finding.acceptedBy || accepted.length === 0) return finding;
  const list = formatList(accepted.map((about) => `"${about}"`));
  return { ...finding, message: `${finding.message} The baseline accepts this error only for ${list}.` };
}
