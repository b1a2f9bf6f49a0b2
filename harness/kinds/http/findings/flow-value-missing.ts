import { pluralise } from '../../../core/primitives/format.js';
import type { ProcessRule } from '../../shared/process/evidence.js';
import { describeStep, flowOutcomes } from '../flows/outcomes.js';

export const flowValueMissing: ProcessRule = {
  severity: 'error',
  title: 'A step is answered without a value that its flow keeps',
  cause: 'The worker reports a failure with a status of success, or its responses have changed.',
  fix: 'Answer a failure with a 4xx or 5xx status, so that clients know.',
  detail:
    'Found when other responses to the step had the value. If the first one lacks it, the experiment is bad input.',
  timingIndependent: true,
  countedIn: ['flowsBroken'],
  detect({ history, plan }) {
    const [first] = history.all('value-missing');
    if (!first) return undefined;
    const all = flowOutcomes(history, plan).broken.filter(({ missing }) => missing === first.name);
    const step = describeStep(all.first?.request.route, plan);
    return `In ${pluralise(all.length, 'flow')}, ${step} was answered without a value for {${first.name}}, which earlier responses had. The first ${first.response ? `began with: ${first.response}` : 'had no body.'}`;
  },
};
