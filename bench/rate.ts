import { rmSync } from 'node:fs';
import { table } from '../harness/output/terminal/table.js';
import { type Benchmark, exitdrillUnder, hasAll, inRounds, median } from './benchmark.js';
import type { NginxOptions } from './nginx.js';
import { canPin, nginxExperiment, ON_CLIENT_CORE, withNginx } from './nginx.js';
import type { Peer } from './peers.js';
import { HTTP2_PEERS, PEERS, SECONDS } from './peers.js';

const ROUNDS = 3;
const TIMES_K6 = 2.5;
const MIX_SHARE = 0.8;
const MIX = {
  order: { method: 'POST', path: '/orders', json: { ref: '{id}', quantity: 2 } },
  browse: { weight: 4, path: '/products?page={n}' },
};
const FLOW_SHARE = 0.7;
export const FLOW = [
  { method: 'POST', path: '/carts', keep: { cart: 'body' } },
  { method: 'POST', path: '/carts/{cart}/items', json: { sku: 'a1' } },
  { method: 'POST', path: '/carts/{cart}/checkout', keep: { order: 'body' }, write: 'order' },
];
const LATEST_MS = 50;
const SEARCH = { highest: 64_000, step: 1000 } as const;

/** The keys of a phase that say what is sent. */
interface Shape {
  readonly mix?: object;
  readonly flow?: readonly object[];
}

export const rate: Benchmark = async (scratch) => {
  if (!canPin()) return true;
  const ratioTo = await beside(scratch, PEERS, { exitdrill: {}, 'with a mix': { mix: MIX } });
  return ratioTo('k6') >= TIMES_K6 && 1 / ratioTo('with a mix') >= MIX_SHARE;
};

export const flowRate: Benchmark = async (scratch) => {
  if (!canPin()) return true;
  const ratioTo = await beside(scratch, {}, { exitdrill: {}, 'in flows': { flow: FLOW } });
  return 1 / ratioTo('in flows') >= FLOW_SHARE;
};

export const http2Rate: Benchmark = async (scratch) => {
  if (!canPin() || !hasAll('openssl')) return true;
  const ratioTo = await beside(scratch, HTTP2_PEERS, { exitdrill: {} }, { protocol: 'h2' });
  return ratioTo('k6') > 1;
};

/** The highest open-loop rate that exitdrill holds, beside what its peers achieve. They take turns, round by round. */
async function beside(
  dir: string,
  known: Record<string, Peer>,
  shapes: Record<string, Shape>,
  options?: NginxOptions,
): Promise<(name: string) => number> {
  const peers = Object.entries(known).filter(([name]) => name.startsWith('bare ') || hasAll(name));
  const rounds = await inRounds(ROUNDS, async () => {
    const rates = new Map<string, number>();
    for (const [name, shape] of Object.entries(shapes)) rates.set(name, await highestHeld(dir, shape, options));
    for (const [name, peer] of peers) rates.set(name, await withNginx(dir, (url) => peer(url, dir), options));
    return rates;
  });
  const ratesOf = (name: string): number[] => rounds.map((rates) => Math.round(rates.get(name) ?? 0));
  const ratioTo = (name: string): number => median(ratesOf('exitdrill')) / median(ratesOf(name));
  const rows = [...(rounds[0]?.keys() ?? [])].map((name) => [
    name,
    `${median(ratesOf(name))}`,
    ratioTo(name).toFixed(2),
    ratesOf(name).join(' '),
  ]);
  console.log(table(['', 'requests/s', 'exitdrill ÷ it', 'rounds'], rows));
  return ratioTo;
}

async function highestHeld(dir: string, shape: Shape, options?: NginxOptions): Promise<number> {
  let [held, missed]: [number, number] = [0, SEARCH.highest];
  while (missed - held > SEARCH.step) {
    const perSecond = (held + missed) / 2;
    if (await holds(dir, perSecond, shape, options)) held = perSecond;
    else missed = perSecond;
  }
  return held;
}

async function holds(dir: string, perSecond: number, shape: Shape, options?: NginxOptions): Promise<boolean> {
  const steps = shape.flow?.length ?? 1;
  const begun = Math.ceil(perSecond / steps);
  const load = { rate: `${begun}/s`, duration: `${SECONDS}s`, connections: 'keep-alive', ...shape };
  const file = await nginxExperiment(dir, { load, deadline: `${SECONDS + 2}s` }, options);
  const [run] = await exitdrillUnder(ON_CLIENT_CORE, dir, ['run', file]);
  rmSync(`${dir}/results`, { recursive: true });
  return run?.metrics.answered === begun * steps * SECONDS && (run.metrics.sendLagP99Ms ?? Infinity) < LATEST_MS;
}
