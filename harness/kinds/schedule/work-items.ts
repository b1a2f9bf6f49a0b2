import { group } from 'd3-array';
import type { History } from '../../core/history/history.js';
import { LazyList } from '../../core/primitives/lazy-list.js';
import type { Calendar, CalendarSpan, WorkItem, WorkItems } from '../work-items.js';
import { DAY_MS, dayOf, timeOfDay } from './clocks.js';
import { MARGIN_MS, type SchedulePlan } from './plan.js';
import { dateOf, type SiteRun, type SiteYear, yearsOf } from './site-runs.js';

const MOST_TIMES_NAMED = 2;

export function scheduleWorkItems(
  plan: SchedulePlan,
  history: History,
): WorkItems<WorkItem & { readonly site: string; readonly run: SiteRun }> {
  const years = yearsOf(plan, history);
  const all = years.flatMap(({ site, runs }) => runs.map((run) => ({ site, run })));
  const calendar: Calendar = {
    originMs: plan.originMs,
    rows: years.map((year) => ({ site: year.site, spans: calendarSpansOf(year, plan) })),
  };
  return {
    all: LazyList.of(all).map((each, index) => ({
      ...each,
      id: index + 1,
      plannedMs: each.run.dueMs,
      endedMs: each.run.dueMs,
      outcome: each.run.outcome,
    })),
    calendar,
    detailOf: ({ site, run }) => ({
      name: `${site}, ${dateOf(run.wallMs, plan)}`,
      how: run.localsMs.map(timeOfDay).join(' and ') || 'not run',
      why: run.dueWhileDown ? 'while the scheduler was down' : run.drifted ? 'moved by a clock change' : undefined,
    }),
  };
}

/** Joins days with the same state. A state lasts until the next day with a run, so that a weekly schedule shows too. */
function calendarSpansOf({ runs }: SiteYear, { lengthMs }: SchedulePlan): CalendarSpan[] {
  const days = [...group(runs, ({ wallMs }) => dayOf(wallMs))].map(([day, ofDay]) => ({
    fromMs: day * DAY_MS,
    ...stateOfDay(ofDay),
  }));
  const starts = days.filter(
    ({ state, label }, index) => state !== days[index - 1]?.state || label !== days[index - 1]?.label,
  );
  return starts.map((start, index) => ({ ...start, toMs: starts[index + 1]?.fromMs ?? lengthMs - MARGIN_MS }));
}

function stateOfDay(runs: readonly SiteRun[]): Pick<CalendarSpan, 'state' | 'label'> {
  const times = runs.flatMap(({ localsMs }) => localsMs.map(timeOfDay));
  const label = times.length > MOST_TIMES_NAMED ? `${times.length} runs` : times.join(', ');
  const notRun = runs.find(({ localsMs }) => localsMs.length === 0);
  if (notRun) return { state: 'notRun', label: notRun.outcome };
  if (runs.some(({ localsMs }) => localsMs.length > 1)) return { state: 'doubled', label };
  if (runs.every(({ outcome }) => outcome === 'onTarget')) return { state: 'onTarget', label };
  return { state: runs.some(({ drifted }) => drifted) ? 'drifted' : 'offTarget', label };
}
