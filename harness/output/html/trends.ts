/** Each metric of an experiment over its stored runs. */

import { scaleLinear, scalePoint } from 'd3-scale';
import { pluralise } from '../../core/primitives/format.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import type { Trend } from '../../storage/store/trend.js';
import { describeRegression, shortCommit, shortTime, titleOf } from '../text/suite-summary.js';
import { figure } from '../timeline/badges.js';
import { type Content, type Markup, markup } from '../timeline/markup.js';
import { sourceOf } from '../timeline/outcomes.js';
import { cross, linePath } from '../timeline/svg/symbols.js';
import { verdictBadge } from './badges.js';

const MOST_POINTS = 60;
const CHART = { width: 220, height: 74, left: 38, right: 8, top: 8, bottom: 8 } as const;

export function trendsSection(trends: readonly Trend[]): Content {
  return trends.length > 0 && markup`<section><h2>Trends</h2>${trends.map(trendCard)}</section>`;
}

function trendCard(trend: Trend, _: number, all: readonly Trend[]): Markup {
  const points = trend.points.slice(-MOST_POINTS);
  const valuesOf = (metric: string): (number | null)[] =>
    points.map(({ metrics }) => {
      const value = (metrics as Record<string, unknown>)[metric] ?? null;
      return value === null ? null : Number(value);
    });
  const measured = [...new Set(points.flatMap((point) => Object.keys(point.metrics)))].filter((metric) =>
    valuesOf(metric).some((value) => value !== null),
  );
  const steady = measured.filter((metric) => new Set(valuesOf(metric)).size === 1);
  const charts = (metrics: readonly string[]): Content =>
    metrics.length > 0 &&
    markup`<div class="charts">${metrics.map((metric) => chart(metric, valuesOf(metric), points, trend.firstBad))}</div>`;
  const [first, last] = [points[0], points.at(-1)];
  const regression = describeRegression(trend);
  const open = all.length === 1 || (trend.firstBad && !trend.recoveredRun);
  return markup`<details class="trend"${open && markup` open`}><summary>${last && verdictBadge(last.verdict)}<h3>${last ? titleOf(last) : trend.name}</h3><span class="world">${last && sourceOf(last)}</span><span class="brief">${pluralise(points.length, 'run')}, ${[...new Set([first, last].map((run) => run?.startedAt.slice(0, 10)))].join(' to ')}</span></summary>
<div class="body">${regression && markup`<p class="remark ${trend.recoveredRun ? 'pass' : 'fail'}">${regression}</p>`}${charts(measured.filter((metric) => !steady.includes(metric)))}
${steady.length > 0 && markup`<details class="fold"><summary>${pluralise(steady.length, 'metric')} did not move</summary>${charts(steady)}</details>`}</div></details>`;
}

function chart(
  metric: string,
  values: readonly (number | null)[],
  points: readonly RunResult[],
  firstBad: RunResult | undefined,
): Markup {
  const x = scalePoint(points.keys(), [CHART.left, CHART.width - CHART.right]).padding(0.3);
  const y = scaleLinear([0, Math.max(1, ...values.map(Number))], [CHART.height - CHART.bottom, CHART.top]).nice(2);
  const axis = y
    .domain()
    .map(
      (value) =>
        markup`<path class="grid" d="M${CHART.left} ${y(value)}H${CHART.width - CHART.right}"/><text class="value" x="${CHART.left - 6}" y="${y(value) + 3.5}">${value.toLocaleString('en', { notation: 'compact' })}</text>`,
    );
  const marks = points.map((point, index) => {
    const [value = null, at = 0] = [values[index], x(index)];
    const bad = point.verdict === 'fail' || point.verdict === 'error';
    const tip = [figure(value), point.verdict, shortTime(point), shortCommit(point)].filter(Boolean).join(' · ');
    return [
      point === firstBad && markup`<path class="limit" d="M${at} 0V${CHART.height}"/>`,
      value !== null &&
        markup`<g class="${bad && 'dropped'}"><title>${tip}</title>${bad ? cross(at, y(value), 2.6) : markup`<circle class="reading" cx="${at}" cy="${y(value)}" r="2.2"/>`}</g>`,
    ];
  });
  const shown = values.map(figure);
  return markup`<figure><figcaption>${metric} <b>${shown.at(-1)}</b></figcaption><svg class="picture" role="img" aria-label="${metric}: ${shown.join(', ')}" viewBox="0 0 ${CHART.width} ${CHART.height}">${axis}<path class="series" d="${linePath(values, x, y)}"/>${marks}</svg></figure>`;
}
