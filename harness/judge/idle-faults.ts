import type { Counted, Fault, Plan, Trigger } from '../experiment/experiment.js';
import type { Ledger } from './ledger.js';
import type { Request } from './request-table.js';
import { time } from './wording.js';

/** A fault that never acted has tested nothing. */
function whyIdle({ action, trigger, needsInFlight }: Fault, index: number, ledger: Ledger): string | undefined {
  const name = `faults[${index}] (${action.do})`;
  const fired = ledger.all('fault-fired').filter(({ fault }) => fault === index);
  const failed = ledger.all('fault-failed').filter(({ fault }) => fault === index);
  if (!fired[0]) return `${name} never fired: ${unmet(trigger)}`;
  if (failed.length === fired.length) return `${name} did nothing: ${failed[0]?.why}`;
  if (!needsInFlight) return undefined;

  const underWay = underWayAtSignal(ledger, fired[0].atMs);
  if (underWay.length === 0) return `${name} found no request under way`;
  const halfSent = underWay.every((request) => request.outcome === 'dropped' && ledger.stageOf(request) === 'unsent');
  return halfSent
    ? `${name} found only half-sent requests. They were closed, which a correct server may do too`
    : undefined;
}

/** The requests that were written and unanswered at the first signal from this time on. */
export function underWayAtSignal({ lives, requests }: Ledger, fromMs = 0): Request[] {
  const signalMs = lives.flatMap(({ signals }) => signals).find(({ atMs }) => atMs >= fromMs)?.atMs ?? Infinity;
  return [...requests.filter(({ writtenMs = Infinity, endedMs }) => writtenMs <= signalMs && signalMs <= endedMs)];
}

const COUNT_OF: Readonly<Record<Counted, string>> = {
  inFlight: 'requests in flight',
  read: 'requests seen to be read and unanswered',
  responding: 'responses begun',
  answered: 'answered requests',
  signalled: 'signals sent',
  started: 'lines "start ID" in the file named by EXITDRILL_EFFECTS',
  done: 'lines "done KEY" in the file named by EXITDRILL_EFFECTS',
};

function unmet(trigger: Trigger): string {
  if (trigger.on === 'time') return `the load was over before ${time(trigger.atMs)}`;
  if (trigger.on === 'log') return `the worker never logged "${trigger.text}"`;
  return `the number of ${COUNT_OF[trigger.on]} never reached ${trigger.count}`;
}

/** Why the run has not tested what it set out to. */
export function untested({ faults, load }: Plan, ledger: Ledger): string[] {
  const idle = faults.flatMap((fault, index) => whyIdle(fault, index, ledger) ?? []);
  const phasesBegun = ledger.all('phase-began').length;
  return idle.length === 0 && phasesBegun < load.length
    ? [`load[${phasesBegun}] never began: no signal was sent`]
    : idle;
}
