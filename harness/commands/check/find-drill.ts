import type { Drill } from './drill.js';
import type { Subject } from './subject.js';
import { SUBJECTS } from './subjects/index.js';

/** The name of a variant begins with its drill's. A later release may have stored a name that this one lacks. */
export const drillNamed = (name: string, { drills }: Subject): Drill | undefined =>
  drills.find((drill) => drill.name === name) ??
  drills.find((drill) => drill.variants && name.startsWith(`${drill.name}-`));

/** Drills of several subjects may have one name. */
export const drillsNamed = (name: string): Drill[] =>
  Object.values(SUBJECTS).flatMap((subject) => drillNamed(name, subject) ?? []);
