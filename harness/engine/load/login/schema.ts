import * as z from 'zod';
import { LIMITS } from '../../../core/config/limits.js';
import { section } from '../../../core/config/objects.js';
import { positiveDuration, urlPath } from '../../../core/config/scalars.js';
import { ms } from '../../../core/primitives/amounts.js';
import type { KeyPath } from '../../../core/primitives/key-path.js';
import { keep } from '../keep/schema.js';
import { checkRequest, okStatus, requestKeys } from '../request-schema.js';
import { type Route, routeOf } from '../route.js';

const step = section({
  ...requestKeys,
  path: urlPath,
  okStatus: okStatus.prefault({ min: 200, max: 399 }).describe('The statuses with which the step succeeds.'),
  timeout: positiveDuration.prefault('10s'),
  keep: keep
    .optional()
    .describe(
      'Values of the response, each for a placeholder of that name in later requests. They are masked as secrets.',
    ),
}).superRefine(checkRequest);

export const login = z.union([
  step,
  z.array(step).max(LIMITS.loginSteps, `is over the limit of ${LIMITS.loginSteps} requests. Do the rest in prepare.`),
]);

export interface LoginStep {
  readonly path: KeyPath;
  readonly route: Route;
  readonly timeoutMs: number;
  readonly keep: Readonly<Record<string, string>>;
}

export function loginPlan(settings: z.output<typeof login> = []): LoginStep[] {
  return [settings].flat().map(({ keep = {}, ...request }, index) => ({
    path: Array.isArray(settings) ? ['login', index] : ['login'],
    route: routeOf(request, request.okStatus),
    timeoutMs: ms(request.timeout),
    keep,
  }));
}
