import { ms } from '../../experiment/amounts.js';
import { period } from '../../experiment/schema/values.js';
import type { Target } from '../../experiment/vocabulary.js';
import type { ActionKind } from '../action.js';
import { strike, targetKey } from '../strike.js';

const keys = { target: targetKey, for: period.optional().describe('How long a freeze lasts.') };

export const freeze: ActionKind<typeof keys, { readonly target: Target; readonly forMs: number }> = {
  keys,
  needs: { for: '2s' },
  plan: ({ target = 'main', for: length = '0' }) => ({ target, forMs: ms(length) }),
  act({ target, forMs }, replica, { world }, done) {
    strike(replica, { signal: 'SIGSTOP', target, reason: 'freeze' }, done, (generation, atMs) =>
      world.clock.at(atMs + forMs, () => generation.signal('SIGCONT', target, 'thaw', () => done())),
    );
  },
  longestMs: ({ forMs }) => forMs,
};
