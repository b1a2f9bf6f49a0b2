import type { WorldName } from '../../../core/history/events.js';
import type { Language } from '../../../core/primitives/label.js';
import type { CalendarSpan } from '../../../kinds/work-items.js';
import type { WorkerState } from '../worker-states.js';

/** The words and number forms of a lesson or a playground. */
export interface Locale {
  readonly tag: Language;
  readonly states: Readonly<Record<WorkerState, string>>;
  readonly days: Readonly<Record<CalendarSpan['state'], string>>;
  readonly worlds: Readonly<Record<WorldName | 'model', string>>;
  readonly words: Readonly<Record<keyof typeof ENGLISH_WORDS, string>>;
  /** Each of these maps from English, and what it lacks stays as it is. */
  readonly units: Readonly<Record<string, string>>;
  readonly settingValues: Readonly<Record<string, string>>;
  /** By code: the title and the fix of the finding's rule. */
  readonly findings: Readonly<Record<string, { readonly title: string; readonly fix: string }>>;
  /** Replacements for the phrases in a model's rows and calendar. */
  readonly phrases: readonly (readonly [english: RegExp, replacement: string])[];
}

/** Every locale has these words. */
export const ENGLISH_WORDS = {
  experiment: 'Experiment',
  worker: 'Worker',
  service: 'Service',
  lostWrites: 'Lost writes',
  backlog: 'Backlog (messages)',
  timeSinceStart: 'Time since the start',
  date: 'Date',
  calendar: 'Local time of each run',
  site: 'Site',
  ratio: 'Ratio',
  oneWayMs: 'One way (ms)',
  firesAt: 'Fires at',
  rightTriggers: 'Right UTC triggers',
  jobMs: 'Job (ms)',
  timeline: 'timeline',
  outcomesPerSecond: 'Outcomes a second',
  findings: 'Findings',
  chart: 'chart',
  none: 'none',
  limit: 'limit',
  reportedMemory: 'Reported memory',
  yes: 'yes',
  no: 'no',
  dependsOnStartup: 'Depends on how long a process takes to start.',
  dependsOnTiming: 'Depends on timing.',
};
