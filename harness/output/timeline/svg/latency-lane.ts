import { scaleLinear } from 'd3-scale';
import { markup } from '../markup.js';
import { CHARACTER_PX, type Lane } from './frame.js';
import { valueAxis } from './value-axis.js';

const HEIGHT_PX = 56;

/** The latency of answered requests, by end time: a dot each, or p50 and p99 lines for a long run. */
export const latencyLane: Lane = (frame) => {
  const { timeline, x, right, isInView } = frame;
  const answered = timeline.requests.filter(({ outcome }) => outcome === 'answered');
  const latenciesMs = [
    ...answered.map(({ plannedMs, endedMs }) => endedMs - plannedMs),
    ...timeline.bins.flatMap(({ p99Ms }) => p99Ms ?? []),
  ];
  if (latenciesMs.length === 0 || timeline.unit.noun !== 'request') return undefined;
  const y = scaleLinear([0, Math.max(1, ...latenciesMs)], [HEIGHT_PX, 0]).nice(2);

  const dots = answered
    .filter(({ endedMs }) => isInView(endedMs))
    .map(
      ({ id, plannedMs, endedMs }, _, all) =>
        markup`<circle class="reading" data-request="${id}" cx="${x(endedMs)}" cy="${y(endedMs - plannedMs)}" r="${all.length > 200 ? 1.3 : 2.5}"/>`,
    );
  const bins = timeline.bins.filter(({ fromMs, toMs }) => isInView(fromMs, toMs));
  const lines = (bins.length > 0 ? (['p99Ms', 'p50Ms'] as const) : []).map((figure, index) => {
    // A bin with no answers breaks the line.
    const steps = bins.map((bin, at) => {
      const valueMs = bin[figure];
      if (valueMs === null) return false;
      return (bins[at - 1]?.[figure] ?? null) === null
        ? markup`M${x(bin.fromMs)} ${y(valueMs)}H${x(bin.toMs)}`
        : markup`V${y(valueMs)}H${x(bin.toMs)}`;
    });
    const keyAt = right - (index + 1) * (3 * CHARACTER_PX + 32);
    return markup`<path class="series ${figure}" d="${steps}M${keyAt} -13h18"/><text x="${keyAt + 23}" y="-9">${figure.slice(0, 3)}</text>`;
  });
  return { title: 'Latency (ms)', height: HEIGHT_PX, body: markup`${valueAxis(y, frame)}${lines}${dots}` };
};
