import t from 'tap';
import { annotations } from '#harness/output/ci/annotations';
import { ends, judged, request, starts } from '../support/history.js';

const failing = judged([starts(0, 100), request(1, 100, 150, 'reset'), ends(200)], {
  expect: { dropped: 0, answered: 1 },
});
const runsOf = (count, verdict) =>
  Array.from({ length: count }, (_, index) => ({ ...failing, name: `${verdict}-${index}`, verdict }));
const titlesOf = (commands, level) =>
  commands.filter((each) => each.startsWith(`::${level} `)).map((each) => /title=([\w-]+)/.exec(each)[1]);

t.test('ten annotations of a level are all shown, with the first miss of each run first', async (t) => {
  const runs = runsOf(5, 'fail');
  const names = runs.map(({ name }) => name);
  t.same(titlesOf(annotations({ runs, gaps: [], notes: [] }), 'error'), [...names, ...names]);
});

t.test('of more, the most important are shown, and the tenth counts the rest', async (t) => {
  const runs = [...runsOf(11, 'inconclusive'), ...runsOf(8, 'fail')];
  const commands = annotations({ runs, gaps: [{ reason: 'shard 2 is missing' }], notes: [] });
  t.same(titlesOf(commands, 'error'), ['exitdrill', ...runsOf(8, 'fail').map(({ name }) => name), 'exitdrill']);
  t.match(commands[0], 'shard 2 is missing');
  t.match(commands[9], '::8 more errors are not shown');
  t.equal(titlesOf(commands, 'warning').length, 10);
  t.match(commands[19], '::2 more warnings are not shown');
});
