/** The table of runs at the top of a suite's report. */

import { mapDefined } from '../../core/primitives/amounts.js';
import { sentence, withFullStop } from '../../core/primitives/format.js';
import { sum } from '../../core/primitives/statistics.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import { noticesOf, titleOf } from '../text/suite-summary.js';
import { sweepColumns } from '../text/sweep-columns.js';
import { figure, outcomeIcon, wordFor } from '../timeline/badges.js';
import { type Content, type Markup, markup } from '../timeline/markup.js';
import { outcomeCounts, sourceOf } from '../timeline/outcomes.js';
import { allowedLosses, differenceText, findingChip, runBadge, shownAs, totalLink } from './badges.js';
import { harmLinks } from './harms.js';
import type { Card } from './run-view.js';

export function overview(cards: readonly Card[]): Markup {
  const oneExperiment = new Set(cards.map(({ result }) => result.name)).size === 1;
  const results = cards.map(({ result }) => result);
  const keys = oneExperiment ? Object.keys(results[0]?.values ?? {}).join(', ') : '';
  const counted = results.flatMap(outcomeCounts).map(({ outcome }) => outcome);
  const moved = keys ? sweepColumns(results).filter((metric) => !counted.includes(metric)) : [];
  const rows = cards.map(({ id, result, data, facts }) => {
    const swept = oneExperiment && result.values;
    const title = swept ? Object.values(swept).join(', ') : titleOf(result);
    return markup`<tr><td>${runBadge(result)}</td>
<th scope="row">${swept && markup`<span class="narrow">${keys}: </span>`}<a href="#${id}">${title}</a> <span class="world">${sourceOf(result)}${result.retried && ', retried'}</span>${facts && markup`<p class="measured">${sentence(facts)}</p>`}${remarks(result)}</th>
<td>${outcomes(id, result) || markup`<p>${result.summary}</p>`}${harmLinks(id, result)}</td><td>${result.findings.map((finding) => findingChip(finding, result))}</td>${moved.map((metric) => markup`<td class="metric"><span class="narrow">${metric} </span>${figure(result.metrics[metric])}</td>`)}
<td class="pick">${data && markup`<input type="checkbox" value="${id}" aria-label="Lay ${title} beside another run">`}</td></tr>`;
  });
  return markup`<div class="overview-scroll"><table class="overview${moved.length > 0 && ' swept'}"><thead><tr><th>Verdict</th><th>${keys || (results.every(({ suite }) => suite?.command === 'check') ? 'Drill' : 'Experiment')}</th><th>Outcomes</th><th>Findings</th>${moved.map((metric) => markup`<th class="metric">${metric}</th>`)}<th class="pick" title="Tick two to lay them side by side">Compare</th></tr></thead><tbody>${rows}</tbody></table></div>`;
}

/** Leaves out the run's reason where that would repeat the misses and the differences. */
function remarks(run: RunResult): Content {
  const { verdict, reason, missed, baseline } = run;
  const { differences = [] } = baseline ?? {};
  const itemised = verdict === 'fail' && missed.length + differences.length > 0;
  const why = itemised ? missed.map(({ message }) => message).join('; ') : reason;
  return [
    why && markup`<p class="why">${withFullStop(why)}</p>`,
    mapDefined(allowedLosses(run), (text) => markup`<p>${text}</p>`),
    differences.map((difference) => markup`<span class="difference">${differenceText(difference)}</span>`),
    noticesOf({ ...run, reason: why }).map(
      (notice) =>
        markup`<p>${(run.notices?.includes(notice) ? withFullStop : sentence)(notice.replace(/; `.*/s, ''))}</p>`,
    ),
  ];
}

function outcomes(id: string, result: RunResult): Content {
  const counts = outcomeCounts(result).filter(({ count }) => count > 0);
  const total = sum(counts.map(({ count }) => count));
  let x = 0;
  const parts = counts.map(({ look, count }) => {
    // A minimum width keeps a few failures visible.
    const width = Math.max(1.5, (100 * count) / total);
    const from = Math.min(x, 100 - width);
    x += width;
    return markup`<rect class="symbol ${shownAs(result, look)}" x="${from}" width="${width}" height="1"/>`;
  });
  return (
    total > 0 &&
    markup`<span class="counts">${counts.map(({ outcome, look, count }) => totalLink(id, { outcome }, markup`${outcomeIcon(look)}${figure(count)} ${wordFor(outcome)}`, shownAs(result, look)))}</span><svg class="picture share" viewBox="0 0 100 1" preserveAspectRatio="none" aria-hidden="true">${parts}</svg>`
  );
}
