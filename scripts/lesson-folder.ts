/** The last step of the build: dist/lessons, which an instructor can copy, edit and regenerate anywhere. */
import { cpSync, existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { execaNode } from 'execa';
import { globSync } from 'tinyglobby';

const FOLDER = 'dist/lessons';

const PLAYGROUNDS: Readonly<Record<string, Readonly<Record<string, readonly string[]>>>> = {
  'process-managers': {
    'graceful-50ms': [
      'supervisor.stop.grace=50ms..500ms',
      'worker.fixture.work=150ms..600ms',
      'worker.fixture.shutdown=graceful,abrupt',
    ],
    'crash-immediate': [
      'supervisor.restart.delay=0ms..1s',
      'worker.fixture.crashAfter=1..24',
      'supervisor.restart.limit=1,2,4,8',
    ],
    'never-starts-immediate': ['supervisor.restart.delay=0ms..500ms', 'supervisor.restart.limit=1,2,4,8'],
    'memory-hard': ['supervisor.memory.limit=10MiB..60MiB', 'load.burst=1..30'],
    'memory-soft': ['worker.fixture.softLimit=10MiB..60MiB', 'load.burst=1..30'],
  },
  'edge-queues': {
    'queue-edge': ['result.replication=0ms..1s', 'result.readAt=another-site,same-site', 'queue.batch=5..250'],
    'queue-edge-attempts': ['queue.attempts=1..10', 'messages.failureRate=0.0..0.6'],
    'queue-edge-outage': ['queue.retention=1d..8d', 'workarounds.durableCopy=false,true'],
    'queue-edge-order': ['queue.shuffle.within=1,25,250,night', 'workarounds.sequenceCheck=false,true'],
    'schedule-nightly': ['schedule.perSite=false,true', 'job.pinned=false,true'],
  },
};

cpSync('docs/lessons', FOLDER, { recursive: true });
const experiments = globSync('experiments/{restarts,memory,shutdown,queues,jobs}/*.yaml');
const baselines = experiments.map((file) => `results/baselines/${basename(file, '.yaml')}.json`).filter(existsSync);
for (const file of [...experiments, ...baselines, 'experiment.schema.json']) cpSync(file, join(FOLDER, file));

await Promise.all(
  Object.entries(PLAYGROUNDS).map(([lesson, controls]) => {
    const vary = Object.entries(controls).flatMap(([name, variations]) =>
      variations.flatMap((variation) => ['--vary', `${name}:${variation}`]),
    );
    return execaNode('dist/bin/exitdrill.js', [
      'playground',
      ...Object.keys(controls),
      ...vary,
      '--out',
      `${FOLDER}/${lesson}.html`,
    ]);
  }),
);
