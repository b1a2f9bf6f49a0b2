/** A cgroup's CPU limit counts as a busy machine. The cgroups here are plain files. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import t from 'tap';
import { describeNoise } from '#harness/output/text/noise';
import { CpuContentionSampler } from '#harness/worlds/os/cpu-contention';
import { cpuStatFiles } from '#harness/worlds/os/cpu-throttling';
import { ends, judged, request, starts } from '../support/history.js';

const version2 = (ms) => `usage_usec 9000000\nnr_periods 80\nnr_throttled 7\nthrottled_usec ${ms * 1e3}\nnr_bursts 0\n`;
const version1 = (ms) => `nr_periods 80\nnr_throttled 7\nthrottled_time ${ms * 1e6}\n`;
const mount = (root, point, type, options) =>
  `37 36 0:33 ${root} /sys/fs/cgroup${point} rw,relatime shared:9 - ${type} cgroup ${options}\n`;
const UNIFIED = mount('/', '', 'cgroup2', 'rw,nsdelegate');

for (const [name, cgroup, mountinfo, limited, stat, expectedMs] of [
  ['version 2, in a container', '0::/', UNIFIED, '', version2, 70],
  ['version 2, with the limit on a parent', '0::/ci.slice/job:7.scope', UNIFIED, 'ci.slice', version2, 70],
  ['version 2, with the limit on a neighbour', '0::/ci.slice/a', UNIFIED, 'ci.slice/b', version2, undefined],
  [
    'version 1, in a container that has only its own part',
    '4:cpuset:/\n3:cpu,cpuacct:/docker/abc',
    mount('/', '/cpuset', 'cgroup', 'rw,cpuset') + mount('/docker/abc', '/cpu,cpuacct', 'cgroup', 'rw,cpu,cpuacct'),
    'cpu,cpuacct',
    version1,
    70,
  ],
  [
    'both versions',
    '1:cpu:/job\n0::/',
    mount('/', '/unified', 'cgroup2', 'rw') + mount('/', '/cpu', 'cgroup', 'rw,cpu'),
    'cpu/job',
    version1,
    70,
  ],
  ["another cgroup's mount", '0::/a', mount('/b', '', 'cgroup2', 'rw'), '', version2, undefined],
  ['no cgroups', '', '', '', version2, undefined],
])
  t.test(name, async (t) => {
    const root = t.testdir({ proc: { self: { cgroup: `${cgroup}\n`, mountinfo } } });
    const file = join(root, 'sys/fs/cgroup', limited, 'cpu.stat');
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, stat(5000));
    const sampler = new CpuContentionSampler(process.ppid, cpuStatFiles(root));
    writeFileSync(file, stat(5070));
    t.same([sampler.read([]).throttledMs, sampler.read([]).throttledMs], [expectedMs, undefined]);
  });

t.test('a timeout is inconclusive under throttling, though no other program runs', async (t) => {
  const hang = (throttledMs) => {
    const idle = { waitMs: 0, workerWaitMs: 0, workerRunMs: 10, ownCpuMs: 10, otherCpuMs: 0, stealMs: 0 };
    const samples = Array.from({ length: 202 }, (_, n) => ({
      type: 'sampled',
      atMs: 50 * (n + 1),
      ...idle,
      throttledMs,
    }));
    return judged([starts(0, 100), request(1, 100, 10_100, 'timeout'), samples, ends(10_100)], {
      expect: { dropped: 0 },
    });
  };
  t.match(hang(undefined), { verdict: 'fail', disturbance: { state: 'calm' } });
  t.match(hang(3), { verdict: 'fail', disturbance: { state: 'calm', throttledMs: 30 } });
  t.match(hang(5), { verdict: 'fail', disturbance: { state: 'disturbed' } }, 'too little to explain ten seconds');
  t.match(hang(40), { verdict: 'inconclusive', disturbance: { throttledMs: 400 } });
  t.match(describeNoise(hang(40)).join(), /CPU limit .* 400 ms/);
  t.equal(hang(320).disturbance.throttledMs, 500, 'on eight cores');
});
