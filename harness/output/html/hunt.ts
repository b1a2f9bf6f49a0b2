import { scaleLinear } from 'd3-scale';
import type { Outcome } from '../../core/history/request-table.js';
import { formatDuration, pluralise, withFullStop } from '../../core/primitives/format.js';
import { highest } from '../../core/primitives/statistics.js';
import type { HuntSummary, TriedMoment } from '../../kinds/experiment/hunt-summary.js';
import { counterexampleLines, describeLimits, describeRepeats, describeTrials } from '../text/hunt-text.js';
import { outcomeIcon } from '../timeline/badges.js';
import { LOCALES } from '../timeline/locales/index.js';
import { type Content, type Markup, markup } from '../timeline/markup.js';
import { outcomeSymbol } from '../timeline/svg/symbols.js';
import { timeTicks } from '../timeline/time-axis.js';
import type { Card } from './run-view.js';
import { stepsSection } from './steps.js';

const CHART = { width: 900, left: 12, right: 24, top: 22, row: 42 } as const;

const LEGEND: Readonly<Record<TriedMoment['outcome'], readonly [Outcome, string]>> = {
  held: ['answered', 'the goal held'],
  suspect: ['rejected', 'in a failing run, among other faults'],
  failed: ['dropped', 'the goal was missed'],
};

/** What a hunt tried, with a row of moments for each fault. */
export function huntSection({ id, result: { hunt, world } }: Card): Content {
  if (!hunt) return false;
  const { counterexample, notTried } = hunt;
  const outcome = counterexample
    ? markup`<pre tabindex="0">${counterexampleLines(counterexample).map((line) => markup`${line}\n`)}</pre><p>${describeRepeats(counterexample, world)} <a href="#${id}">See its run, request by request.</a></p>`
    : markup`<p>${describeLimits(hunt)}</p>`;
  return markup`<section class="search"><h2>Hunt</h2><div><p>${describeTrials(hunt)}</p>${stepsSection(hunt)}${outcome}${hunt.moments.length > 0 && momentsChart(hunt)}
${notTried.map((gap) => markup`<p class="note">Not tried: ${withFullStop(gap)}</p>`)}</div></section>`;
}

function momentsChart({ moments, coverage, workMs, counterexample }: HuntSummary): Markup {
  const toMs = Math.max(workMs, highest(moments.map(({ atMs }) => atMs)) ?? 0);
  const x = scaleLinear([0, toMs], [CHART.left, CHART.width - CHART.right]).clamp(true);
  const heightPx = CHART.top + coverage.length * CHART.row;
  const axis = timeTicks({ fromMs: 0, toMs }, 8, LOCALES.en).map(
    ({ atMs, label }) =>
      markup`<path class="grid" d="M${x(atMs)} ${CHART.top - 6}V${heightPx}"/><text class="tick" x="${x(atMs)}" y="11">${label}</text>`,
  );
  const outcomes = Object.entries(LEGEND).filter(([outcome]) => moments.some((moment) => moment.outcome === outcome));
  const rows = coverage.map(({ fault, held, widestGapMs }, index) => {
    const top = CHART.top + index * CHART.row;
    const marks = outcomes.map(([outcome, [look]]) => {
      const xs = new Set(
        moments.flatMap((moment) =>
          moment.fault === fault && moment.outcome === outcome ? Math.round(x(moment.atMs)) : [],
        ),
      );
      return markup`<g class="${look}">${[...xs].map((at) => outcomeSymbol(look, at, top + 27, outcome === 'held' ? 2.2 : 4))}</g>`;
    });
    const tried = !counterexample && ` · ${pluralise(held, 'moment')}, widest gap ${formatDuration(widestGapMs)}`;
    return markup`<text class="lane" x="${CHART.left}" y="${top + 12}">${fault}${tried}</text>${marks}`;
  });
  return markup`<figure><div class="rows" tabindex="0"><svg class="picture" role="img" aria-label="The moments of each fault" viewBox="0 0 ${CHART.width} ${heightPx}">${axis}${rows}</svg></div>
<figcaption>From the start of the work. ${outcomes.map(([, [look, words]]) => markup`<span>${outcomeIcon(look)}${words}</span> `)}</figcaption></figure>`;
}
