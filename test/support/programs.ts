import { execaSync } from 'execa';
import { pidNamespaceSupport } from '#harness/worlds/os/pid-namespace';
import { findProgram } from '#harness/worlds/os/programs';

/** Options for a test that is skipped, visibly, where the program is missing. */
export const needs = (name) => ({ skip: findProgram(name) ? false : `${name} is not installed` });

let interpreter: string | undefined;

/** Python itself. The one on PATH may be a version manager's script, which starts dozens of shells first. */
export function python(): string {
  interpreter ??= execaSync`python3 -c ${'import sys; print(sys.executable)'}`.stdout;
  return interpreter;
}

export const needsPidNamespace = () => ({ skip: pidNamespaceSupport().whyNot ?? false });
