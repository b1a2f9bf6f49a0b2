import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import type { HuntSummary } from '../harness/kinds/experiment/hunt-summary.js';
import { table } from '../harness/output/terminal/table.js';
import { type Benchmark, CLI, exitdrill, hasAll, median, sets } from './benchmark.js';

const TARGET = { tenStepsS: 60, timesForDouble: 2.2, relayMs: 0.5 } as const;
const TURNS = 500;

/** Correct under every fault: each command can be repeated, and the record that the audit reads comes last. */
const SERVER = `
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
const { Redis } = createRequire(process.env.HARNESS)('ioredis');
const redis = new Redis(process.env.REDIS_URL, { commandTimeout: 1000 }).on('error', () => {});
createServer(async ({ url }, response) => {
  try {
    const beganMs = performance.now();
    for (let step = process.env.STEPS; step > 0; step--) await redis.sadd(step > 1 ? 'parts' : 'orders', url);
    console.log('took', performance.now() - beganMs);
    response.end();
  } catch {
    response.writeHead(503).end();
  }
}).listen(process.env.PORT, '127.0.0.1');
`;

export const steps: Benchmark = async (scratch) => {
  if (!hasAll('redis-server')) return true;
  writeFileSync(join(scratch, 'server.mjs'), SERVER);
  const secondsFor = async (count: number, ...args: string[]): Promise<number> => {
    const experiment = {
      services: { db: { preset: 'redis' } },
      worker: { command: ['node', 'server.mjs'], env: { REDIS_URL: '{db.url}', STEPS: `${count}`, HARNESS: CLI } },
      load: { burst: 1, method: 'PUT', path: '/{id}', retries: 1 },
      audit: { command: ['redis-cli', '-p', '{db.port}', 'smembers', 'orders'] },
    };
    writeFileSync(join(scratch, 'x.yaml'), JSON.stringify(experiment));
    const { stdout, durationMs } = await execa({
      cwd: scratch,
    })`node ${CLI} hunt x.yaml --steps --budget 10m --json ${args}`;
    const { steps: tried = [] }: HuntSummary = JSON.parse(stdout).hunt;
    if (tried.at(-1)?.step !== count) throw new Error(`${count} steps were not tried: ${stdout}`);
    return durationMs / 1000;
  };
  const [ten, twenty, half] = [await secondsFor(10), await secondsFor(20), await secondsFor(20, '--shard', '1/2')];
  const addedMs = (await turnMs(scratch, '[services]')) - (await turnMs(scratch, '[]'));
  console.log(
    table(
      ['', 'measured', 'target'],
      [
        ['10 steps', `${ten.toFixed(0)} s`, `${TARGET.tenStepsS} s`],
        ['20 steps', `${(twenty / ten).toFixed(2)} × that`, `${TARGET.timesForDouble} ×`],
        ['one of two shards of those', `${(half / twenty).toFixed(2)} × both`, '-'],
        ['the relay, for each turn', `${addedMs.toFixed(3)} ms`, `${TARGET.relayMs} ms`],
      ],
    ),
  );
  return ten < TARGET.tenStepsS && twenty / ten <= TARGET.timesForDouble && addedMs < TARGET.relayMs;
};

/** The time of one turn as the worker sees it, while these steps are recorded. */
async function turnMs(scratch: string, recorded: string): Promise<number> {
  const settings = [
    `worker.steps=${recorded}`,
    `worker.env.STEPS=${TURNS}`,
    'load.burst=',
    'load.requests=9',
    'load.interval=1ms',
    'load.sequential=true',
  ];
  const [run] = await exitdrill(scratch, 'run', 'x.yaml', ...sets(...settings));
  const log = readFileSync(join(scratch, run?.dir ?? '', 'worker.log'), 'utf8');
  return median([...log.matchAll(/took (\S+)/g)].map(([, tookMs]) => Number(tookMs))) / TURNS;
}
