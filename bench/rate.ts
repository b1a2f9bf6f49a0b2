import { rmSync } from 'node:fs';
import { table } from '../harness/report/terminal/table.js';
import { type Benchmark, exitdrillUnder, hasAll, inRounds, median } from './benchmark.js';
import { canPin, nginxExperiment, ON_CLIENT_CORE, withNginx } from './nginx.js';
import { PEERS, SECONDS } from './peers.js';

const ROUNDS = 3;
const TIMES_K6 = 2;
const MIX_SHARE = 0.8;
const MIX = {
  order: { method: 'POST', path: '/orders', json: { ref: '{id}', quantity: 2 } },
  browse: { weight: 4, path: '/products?page={n}' },
};
const LATEST_MS = 50;
const SEARCH = { highest: 64_000, step: 1000 } as const;

/** The highest open-loop rate that exitdrill holds, beside what its peers achieve. They take turns, round by round. */
export const rate: Benchmark = async (scratch) => {
  if (!canPin()) return true;
  const peers = Object.entries(PEERS).filter(([name]) => name === 'bare undici' || hasAll(name));
  const rounds = await inRounds(ROUNDS, async () => {
    const rates = new Map([
      ['exitdrill', await highestHeld(scratch)],
      ['with a mix', await highestHeld(scratch, MIX)],
    ]);
    for (const [name, peer] of peers) rates.set(name, await withNginx(scratch, (url) => peer(url, scratch)));
    return rates;
  });

  const ratesOf = (name: string): number[] => rounds.map((rates) => Math.round(rates.get(name) ?? 0));
  const ratioTo = (name: string): number => median(ratesOf('exitdrill')) / median(ratesOf(name));
  const rows = ['exitdrill', 'with a mix', ...peers.map(([name]) => name)].map((name) => [
    name,
    `${median(ratesOf(name))}`,
    ratioTo(name).toFixed(2),
    ratesOf(name).join(' '),
  ]);
  console.log(table(['', 'requests/s', 'exitdrill ÷ it', 'rounds'], rows));
  return ratioTo('k6') >= TIMES_K6 && 1 / ratioTo('with a mix') >= MIX_SHARE;
};

async function highestHeld(dir: string, mix?: object): Promise<number> {
  let [held, missed]: [number, number] = [0, SEARCH.highest];
  while (missed - held > SEARCH.step) {
    const perSecond = (held + missed) / 2;
    if (await holds(dir, perSecond, mix)) held = perSecond;
    else missed = perSecond;
  }
  return held;
}

async function holds(dir: string, perSecond: number, mix?: object): Promise<boolean> {
  const load = { rate: `${perSecond}/s`, duration: `${SECONDS}s`, connections: 'keep-alive', mix };
  const file = await nginxExperiment(dir, { load, deadline: `${SECONDS + 2}s` });
  const [run] = await exitdrillUnder(ON_CLIENT_CORE, dir, ['run', file]);
  rmSync(`${dir}/results`, { recursive: true });
  return run?.metrics.answered === perSecond * SECONDS && (run.metrics.sendLagP99Ms ?? Infinity) < LATEST_MS;
}
