import { group } from 'd3-array';
import type { Ledger } from '../../judge/ledger.js';
import { LongList } from '../../judge/long-list.js';
import type { Calendar, Stretch, Unit, Units } from '../../report/units.js';
import { dateOf, type SiteRun, type SiteYear, yearsOf } from './books.js';
import { DAY_MS, dayOf, timeOfDay } from './clocks.js';
import { MARGIN_MS, type SchedulePlan } from './plan.js';

const MOST_TIMES_NAMED = 2;

export function runUnits(
  plan: SchedulePlan,
  ledger: Ledger,
): Units<Unit & { readonly site: string; readonly run: SiteRun }> {
  const years = yearsOf(plan, ledger);
  const all = years.flatMap(({ site, runs }) => runs.map((run) => ({ site, run })));
  const calendar: Calendar = {
    originMs: plan.originMs,
    rows: years.map((year) => ({ site: year.site, stretches: stretchesOf(year, plan) })),
  };
  return {
    all: LongList.of(all).map((each, index) => ({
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

/** Days that are alike are joined. Each holds until the next day that has a run, so that a weekly one shows too. */
function stretchesOf({ runs }: SiteYear, { lengthMs }: SchedulePlan): Stretch[] {
  const days = [...group(runs, ({ wallMs }) => dayOf(wallMs))].map(([day, ofDay]) => ({
    fromMs: day * DAY_MS,
    ...lookOf(ofDay),
  }));
  const starts = days.filter(
    ({ state, label }, index) => state !== days[index - 1]?.state || label !== days[index - 1]?.label,
  );
  return starts.map((start, index) => ({ ...start, toMs: starts[index + 1]?.fromMs ?? lengthMs - MARGIN_MS }));
}

function lookOf(runs: readonly SiteRun[]): Pick<Stretch, 'state' | 'label'> {
  const times = runs.flatMap(({ localsMs }) => localsMs.map(timeOfDay));
  const label = times.length > MOST_TIMES_NAMED ? `${times.length} runs` : times.join(', ');
  const notRun = runs.find(({ localsMs }) => localsMs.length === 0);
  if (notRun) return { state: 'notRun', label: notRun.outcome };
  if (runs.some(({ localsMs }) => localsMs.length > 1)) return { state: 'doubled', label };
  if (runs.every(({ outcome }) => outcome === 'onTarget')) return { state: 'onTarget', label };
  return { state: runs.some(({ drifted }) => drifted) ? 'drifted' : 'offTarget', label };
}
