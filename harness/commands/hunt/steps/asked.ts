/** Which faults of `--faults` are tried at steps. */

import { BadInputError } from '../../../core/primitives/bad-input.js';
import { formatList } from '../../../core/primitives/format.js';
import { suggest } from '../../../core/primitives/suggest.js';
import { STEP_FAULTS, type StepFault } from '../../../kinds/experiment/hunt-summary.js';
import type { HuntedExperiment } from '../goal.js';
import type { IsAsked } from './cells.js';

/** Power loss is asked for, and never assumed. */
const BY_DEFAULT: readonly StepFault[] = ['kill', 'cut', 'stall'];
const OF_CONNECTIONS: readonly string[] = ['cut', 'stall'];

export interface AskedSteps {
  readonly has: IsAsked;
  readonly any: boolean;
  readonly ofDisk: boolean;
  /** The words that a search by timing takes. */
  readonly ofTiming: readonly string[];
}

/** Each word is `KIND`, `worker:KIND` or `SERVICE:KIND`. With `only`, a word that no step takes is refused. */
export function askedSteps(words: readonly string[], { plan }: HuntedExperiment, only: boolean): AskedSteps {
  const services = plan.services.map(({ name }) => name);
  const asked = words.map((word) => {
    const refuse = (message: string): never => {
      throw new BadInputError({ place: { source: `--faults ${word}` }, message });
    };
    const [kind = '', target] = word.split(':').toReversed();
    const service = target === 'worker' ? undefined : target;
    const fault = STEP_FAULTS.find((each) => each === kind && (service === undefined || OF_CONNECTIONS.includes(kind)));
    if (!fault && only)
      refuse(`is not tried at steps. Use ${formatList(STEP_FAULTS).replace(' and ', ' or ')}, or leave out --steps.`);
    if (
      fault &&
      OF_CONNECTIONS.includes(fault) &&
      !(service === undefined ? services.length > 0 : services.includes(service))
    )
      refuse(
        `needs a service${service ? `, and "${service}" is none` : ''}. ${suggest(service ?? '', services, 'Add one under services.')}`,
      );
    return { word, fault, service };
  });
  const has: IsAsked = (fault, service) =>
    words.length === 0
      ? BY_DEFAULT.includes(fault)
      : asked.some((each) => each.fault === fault && (each.service ?? service) === service);
  return {
    has,
    any: words.length === 0 || asked.some(({ fault }) => fault),
    ofDisk: STEP_FAULTS.some((fault) => !OF_CONNECTIONS.includes(fault) && has(fault, undefined)),
    ofTiming: asked.flatMap(({ word, fault }) => (fault === undefined || fault === 'kill' ? word : [])),
  };
}
