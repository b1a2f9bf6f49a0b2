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
  readonly words: Readonly<Record<Word, string>>;
  /** Each of these maps from English, and what it lacks stays as it is. */
  readonly units: Readonly<Record<string, string>>;
  readonly settingValues: Readonly<Record<string, string>>;
  readonly findingTitles: Readonly<Record<string, string>>;
  /** Replacements for the phrases in a model's rows and calendar. */
  readonly phrases: readonly (readonly [english: RegExp, replacement: string])[];
}

type Word =
  | 'experiment'
  | 'worker'
  | 'service'
  | 'lostWrites'
  | 'backlog'
  | 'calendar'
  | 'outcomesPerSecond'
  | 'site'
  | 'ratio'
  | 'oneWayMs'
  | 'firesAt'
  | 'rightTriggers'
  | 'jobMs'
  | 'findings'
  | 'timeline'
  | 'chart'
  | 'limit'
  | 'reportedMemory'
  | 'yes'
  | 'no'
  | 'none'
  | 'dependsOnStartup';
