/** Workers that would fill the harness's memory or the disk, if it let them. `make soak` gives each a minute. */

import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { readProc } from '#harness/worlds/os/proc';
import { exitdrillJson, project, server } from '../support/cli.js';
import { traced } from '../support/leftovers.js';

const FOR = process.env.SOAK ? '60s' : '1s';
const unruly = (way) => ({ command: [process.execPath, server('unruly.mjs'), way] });
const unready = { load: { requests: 1, interval: FOR, start: 0 } };

const CASES = {
  'an endless response body': [
    { worker: unruly('endless-body'), load: { burst: 4, timeout: FOR } },
    { causes: { timeout: 4 } },
  ],
  'an endless header': [{ worker: unruly('endless-header'), load: { burst: 4 } }, { causes: { malformed: 4 } }],
  'endless garbage': [{ worker: unruly('endless-garbage'), load: { burst: 4 } }, { causes: { malformed: 4 } }],
  'a server that never reads': [
    {
      worker: unruly('never-reads'),
      load: { rate: '50/s', duration: FOR, timeout: '500ms', method: 'POST', body: 'x'.repeat(900_000) },
    },
    { metrics: { answered: 0 }, losses: [{ cause: 'timeout' }] },
  ],
  'a hundred children': [
    {
      worker: unruly('children'),
      load: [{ burst: 1 }, { burst: 1, start: 'restarted' }],
      faults: [{ do: 'kill', when: { answered: 1 } }],
    },
    { metrics: { answered: 2, restarts: 1 }, findings: [{ code: 'orphan-left' }] },
  ],
  'an endless log': [{ worker: { command: ['yes', 'x'.repeat(3000)] }, ...unready }, { causes: { refused: 1 } }],
  'an endless log of empty lines': [{ worker: { command: ['yes', ''] }, ...unready }, { causes: { refused: 1 } }],
  'an endless line': [{ worker: { command: ['cat', '/dev/zero'] }, ...unready }, { causes: { refused: 1 } }],
  'an endless effects file': [
    {
      worker: { command: 'exec yes done 1 >> "$EXITDRILL_EFFECTS"', effects: true },
      load: { requests: 1, interval: '60s', start: 0 },
    },
    { verdict: 'inconclusive', ending: 'over-limit' },
  ],
  'a fast crash loop': [{ worker: { command: ['false'] }, ...unready }, { causes: { refused: 1 } }],
};

/** The most that any of our own processes has held, as the kernel counts it. */
function watchMemory(t, processes) {
  let peakMiB = 0;
  const timer = setInterval(() => {
    for (const { pid } of processes()) {
      const isOurs = /dist\/bin\//.test(readProc(`${pid}/cmdline`));
      if (isOurs)
        peakMiB = Math.max(peakMiB, Number(/VmHWM:\s*(\d+)/.exec(readProc(`${pid}/status`))?.[1] ?? 0) / 1024);
    }
  }, 100);
  t.teardown(() => clearInterval(timer));
  return () => Math.round(peakMiB);
}

for (const [name, [settings, expected]] of Object.entries(CASES)) {
  t.test(name, async (t) => {
    const dir = project(t, settings);
    const { env, processes, leftovers } = traced(dir);
    const peakMiB = watchMemory(t, processes);
    const { run } = await exitdrillJson(dir, ['run'], { env });
    t.match(run, expected);
    t.same(await leftovers(), []);
    const files = readdirSync(join(dir, run.dir)).map((file) => statSync(join(dir, run.dir, file)));
    const diskMiB = Math.ceil(files.reduce((sum, { size }) => sum + size, 0) / 2 ** 20);
    t.ok(peakMiB() > 20 && peakMiB() < 400, `${peakMiB()} MiB of memory, where Node alone takes over 20`);
    t.ok(diskMiB > 0 && diskMiB < 100, `${diskMiB} MiB of disk, ${run.metrics.restarts} restarts`);
  });
}
