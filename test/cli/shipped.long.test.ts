import t from 'tap';
import { passShipped } from '../support/shipped.js';

t.test('the liveness, deploy and manager experiments pass for real', (t) =>
  passShipped(t, ['liveness', 'deploys', 'managers'], 8),
);
t.test('the job experiments pass for real', (t) => passShipped(t, ['jobs'], 17));
