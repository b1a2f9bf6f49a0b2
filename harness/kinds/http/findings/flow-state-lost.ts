import { formatList, pluralise } from '../../../core/primitives/format.js';
import type { LazyList } from '../../../core/primitives/lazy-list.js';
import type { Evidence, ProcessRule } from '../../shared/process/evidence.js';
import { metAnotherWorker } from '../../shared/process/flow-state.js';
import { type BrokenFlow, describeStep, faultBefore, flowOutcomes } from '../flows/outcomes.js';
import { describeFailures } from './shared/losses-before-faults.js';

const NOT_OF_THE_WORKER = {
  cause:
    'What the earlier steps made, such as a cart or a session, did not outlast the fault, though the same worker took every step.',
  fix: 'Keep such state in a store that writes to disk, and not in a cache or in the memory of a child process.',
};

const forgotten = ({ history, plan }: Evidence): LazyList<BrokenFlow> =>
  flowOutcomes(history, plan).broken.filter(({ fellTo }) => fellTo === 'state-lost');

export const flowStateLost: ProcessRule = {
  severity: 'error',
  title: 'After a fault, a step is rejected because what an earlier step made is gone',
  cause:
    "What the earlier steps made, such as a cart or a session, is gone. It may have been in one worker's memory, or signed with a key that each start makes anew, or have expired while the fault delayed the flow.",
  fix: 'Keep such state in a database or in Redis, where every worker finds it, and take signing keys from the environment.',
  detail:
    'Found when a step gets a status that no other request got, after a fault between it and an earlier step. A retry does ' +
    'not count if its first attempt may have taken effect. Of the server errors, only a 500 from another worker counts.',
  timingIndependent: true,
  countedIn: ['flowsBroken'],
  losses: forgotten,
  adviceFor: (evidence) =>
    forgotten(evidence).some(({ request }) => metAnotherWorker(request, evidence.history))
      ? undefined
      : NOT_OF_THE_WORKER,
  detect(evidence) {
    const { history, plan } = evidence;
    const lost = forgotten(evidence);
    if (!lost.first) return undefined;
    const steps = [...new Set(lost.map(({ request }) => request.route))];
    const where = formatList(steps.map((step) => describeStep(step, plan)));
    const worked = history.requests.some(({ route, outcome }) => outcome === 'answered' && steps.includes(route));
    const others = worked
      ? 'Flows with no fault between their steps got past it.'
      : 'No flow ever got past it, so the step itself may be wrong: try the flow with no fault.';
    return `After the ${faultBefore(lost.first.request, history)}, ${pluralise(lost.length, 'flow')} broke at ${where}: ${describeFailures(lost)}. ${others}`;
  },
};
