import t from 'tap';
import { annotations } from '#harness/output/ci/annotations';
import { render as junit } from '#harness/output/ci/junit';
import { render as markdown } from '#harness/output/ci/markdown';
import { htmlPage } from '#harness/output/html/page';
import { describeSuite } from '#harness/output/terminal/suite';
import { summariseSuite } from '#harness/output/text/suite-summary';
import { unwrapped } from '../support/cli.js';
import { ends, judged, request, starts } from '../support/history.js';

const result = {
  ...judged([starts(0, 100), request(1, 100, 200, 200), ends(300)]),
  startedAt: '2026-01-01T00:00:00.000Z',
  durationMs: 300,
  dir: 'results/runs/x',
  earlierAttempts: [],
  notices: ['the stop met no request'],
  baseline: { state: 'current', staleSettings: [], differences: [], notices: [], ungated: ['stopMs'] },
};
const review = summariseSuite([result], {});

t.equal(review.verdict, 'pass');
for (const [name, text] of Object.entries({
  terminal: describeSuite(review),
  markdown: markdown(review),
  junit: junit(review),
  annotations: annotations(review).join('\n'),
  html: htmlPage(review, [{ result }]),
})) {
  t.match(text, 'the stop met no request', `${name} gives the notice of a passing run`);
  t.match(
    unwrapped(text),
    /not compared since the baseline has none from this one: stopMs/i,
    `${name} names the ungated metric`,
  );
}
