/** Times count from the plan's `originMs`. A run is known by `wallMs`: the reading of the scheduler's clock that it is for. */
export interface ScheduleEvents {
  /** A clock's offset from UTC changes. Without `site`, the clock is the central scheduler's. */
  'clock-set': { readonly site?: string; readonly offsetMs: number };
  /** Without `site`, the trigger is for every site. */
  triggered: {
    readonly site?: string;
    readonly wallMs: number;
    readonly how: 'fired' | 'caught-up' | 'missed' | 'skipped';
  };
  'job-ended': { readonly site: string; readonly beganMs: number };
}

declare module '../../core/history/events.js' {
  interface EventFields extends ScheduleEvents {}
}
