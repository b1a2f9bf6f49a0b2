import { pidNamespaceSupport } from '#harness/worlds/os/pid-namespace';
import { findProgram } from '#harness/worlds/os/programs';

/** Options for a test that is skipped, visibly, where the program is missing. */
export const needs = (name) => ({ skip: findProgram(name) ? false : `${name} is not installed` });

export const needsPidNamespace = () => ({ skip: pidNamespaceSupport().whyNot ?? false });
