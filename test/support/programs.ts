import { findProgram } from '#harness/os/programs';

/** Options for a test that is skipped, visibly, where the program is missing. */
export const needs = (name) => ({ skip: findProgram(name) ? false : `${name} is not installed` });
