import { ENGLISH_WORDS, type Locale } from './locale.js';

export const en: Locale = {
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
  units: {},
  settingValues: {},
  findings: {},
  phrases: [],
};
