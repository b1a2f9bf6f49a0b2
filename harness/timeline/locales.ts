import type { WorldName } from '../history/events.js';
import type { CalendarSpan } from '../kinds/work-items.js';
import type { Label } from '../primitives/label.js';
import type { WorkerState } from './worker-states.js';

/** The words and number forms of a lesson. */
export interface Locale {
  readonly tag: keyof Label;
  readonly states: Readonly<Record<WorkerState, string>>;
  readonly days: Readonly<Record<CalendarSpan['state'], string>>;
  readonly worlds: Readonly<Record<WorldName | 'model', string>>;
  readonly words: Readonly<typeof ENGLISH_WORDS>;
}

const ENGLISH_WORDS = {
  experiment: 'Experiment',
  worker: 'Worker',
  service: 'Service',
  lostWrites: 'Lost writes',
  backlog: 'Backlog',
  calendar: 'Local time of each run',
  site: 'Site',
  ratio: 'Ratio',
  oneWayMs: 'One way (ms)',
  firesAt: 'Fires at',
  rightTriggers: 'Right UTC triggers',
  jobMs: 'Job (ms)',
  timeline: 'timeline',
  limit: 'limit',
  reportedMemory: 'Reported memory',
  yes: 'yes',
  no: 'no',
  dependsOnStartup: 'Depends on how long a process takes to start.',
};

const en: Locale = {
  tag: 'en',
  states: {
    starting: 'starting',
    ready: 'ready',
    draining: 'draining',
    frozen: 'frozen',
    unready: 'not serving',
    orphaned: 'only descendants left',
    waiting: 'waiting to restart',
    outage: 'outage',
  },
  days: {
    onTarget: 'on target',
    offTarget: 'off target',
    drifted: 'moved by a clock change',
    doubled: 'doubled',
    notRun: 'not run',
  },
  worlds: { real: 'Measured in real runs.', simulated: 'From the simulated world.', model: 'From a model.' },
  words: ENGLISH_WORDS,
};

const tr: Locale = {
  tag: 'tr',
  states: {
    starting: 'başlıyor',
    ready: 'hazır',
    draining: 'kapanıyor',
    frozen: 'donmuş',
    unready: 'hizmet vermiyor',
    orphaned: 'yalnız alt süreçler',
    waiting: 'yeniden başlatmayı bekliyor',
    outage: 'kesinti',
  },
  days: {
    onTarget: 'hedefte',
    offTarget: 'hedef dışı',
    drifted: 'saat değişimiyle kayan',
    doubled: 'çift koşan',
    notRun: 'koşmayan',
  },
  worlds: { real: 'Gerçek koşumlarda ölçüldü.', simulated: 'Benzetimden alındı.', model: 'Bir modelden alındı.' },
  words: {
    experiment: 'Deney',
    worker: 'İşçi',
    service: 'Servis',
    lostWrites: 'Kaybolan yazmalar',
    backlog: 'Birikme',
    calendar: 'Her koşumun yerel saati',
    site: 'Saha',
    ratio: 'Oran',
    oneWayMs: 'Tek yön (ms)',
    firesAt: 'Tetiklenme saati',
    rightTriggers: 'Doğru UTC tetikleyicileri',
    jobMs: 'İş (ms)',
    timeline: 'zaman çizelgesi',
    limit: 'sınır',
    reportedMemory: 'Bildirilen bellek',
    yes: 'evet',
    no: 'hayır',
    dependsOnStartup: 'Sürecin başlama süresine bağlıdır.',
  },
};

export const LOCALES = { en, tr } as const;

export function writeNumber(value: number, { tag }: Locale): string {
  return value.toLocaleString(tag, { maximumFractionDigits: 3 });
}
