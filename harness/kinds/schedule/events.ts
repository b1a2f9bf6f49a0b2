/** Times count from the plan's `originMs`. A run is known by `wallMs`: the reading of the scheduler's clock that it is for. */
export interface ScheduleEvents {
  /** From now on, this clock is so far ahead of UTC. With no site, it is that of the one scheduler. */
  'clock-set': { readonly site?: string; readonly offsetMs: number };
  /** With no site, it is for them all. */
  triggered: {
    readonly site?: string;
    readonly wallMs: number;
    readonly how: 'fired' | 'caught-up' | 'missed' | 'skipped';
  };
  'job-ended': { readonly site: string; readonly beganMs: number };
}

declare module '../../history/events.js' {
  interface EventFields extends ScheduleEvents {}
}
