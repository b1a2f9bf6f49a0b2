import type * as z from 'zod';
import { addIssue, keysGiven, section } from '../../core/config/objects.js';
import { flag, integer, positiveDuration } from '../../core/config/scalars.js';
import { ms } from '../../core/primitives/amounts.js';

const killAfter = section({
  changes: integer(1).optional().describe('This many changes to files in {dir}.'),
  exchanges: integer(1).optional().describe('This many exchanges with the services.'),
}).superRefine((value, context) => {
  if (keysGiven(value, ['changes', 'exchanges']).length !== 1)
    addIssue(context, 'needs either changes or exchanges. Write { changes: 1 }, for example.');
});

const keys = {
  watch: flag.optional().describe('Only record what it changes in {dir}, and what state it keeps elsewhere.'),
  killAfter: killAfter.optional().describe('SIGKILL for its tree at this step, or else once it serves.'),
  together: positiveDuration
    .optional()
    .describe('Two replicas share the state. One that serves is stopped if the other does not within this long.'),
  portTaken: positiveDuration
    .optional()
    .describe('Hold its port until it exits or says that the port is in use, and at most this long.'),
};

export const firstStart = section(keys).superRefine((value, context) => {
  const [first, second] = keysGiven(value, Object.keys(keys) as (keyof typeof keys)[]);
  if (!first) addIssue(context, `is empty. Add one of: ${Object.keys(keys).join(', ')}.`);
  if (second) addIssue(context, `cannot stand beside ${first}. Keep one of the two.`, second);
});

export type FirstStartSettings = z.output<typeof firstStart>;

export type FirstStart =
  | { readonly does: 'watch' }
  | { readonly does: 'kill'; readonly after: 'changes' | 'exchanges'; readonly count: number }
  | { readonly does: 'together'; readonly patienceMs: number }
  | { readonly does: 'hold-port'; readonly longestMs: number };

export function firstStartPlan({
  watch,
  killAfter,
  together,
  portTaken,
}: FirstStartSettings = {}): FirstStart | undefined {
  if (killAfter?.changes) return { does: 'kill', after: 'changes', count: killAfter.changes };
  if (killAfter?.exchanges) return { does: 'kill', after: 'exchanges', count: killAfter.exchanges };
  if (together) return { does: 'together', patienceMs: ms(together) };
  if (portTaken) return { does: 'hold-port', longestMs: ms(portTaken) };
  return watch ? { does: 'watch' } : undefined;
}

/** What the section needs of the rest of the experiment. */
export function checkFirstStart(
  plan: FirstStart | undefined,
  given: { readonly replicas: number; readonly hasServices: boolean; readonly loadAwaitsWorker: boolean },
  context: z.RefinementCtx,
): void {
  if (!plan || plan.does === 'watch') return;
  const refuse = (message: string): void => addIssue(context, message, 'firstStart');
  const replicas = plan.does === 'together' ? 2 : 1;
  if (given.replicas !== replicas) refuse(`needs worker.replicas: ${replicas}. Set that.`);
  if (plan.does === 'kill' && plan.after === 'exchanges' && !given.hasServices)
    refuse('counts exchanges, and there is no service. Add one under services, or count changes.');
  if (!given.loadAwaitsWorker) refuse('comes before the load, which must wait for the worker. Remove load.start.');
}
