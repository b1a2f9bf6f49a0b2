/** Every command of the docs' samples is run, in a project that has the packed package and what they speak of. */
import { chmodSync, cpSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import t from 'tap';
import { ROOT, server, skippedAsDisturbed } from './support/cli.js';
import { pages, read, samples } from './support/docs.js';
import { folderOutside, NPM_ENV } from './support/outside.js';
import { needs, needsPidNamespace } from './support/programs.js';

const SERVER = join(ROOT, 'fixtures/servers/in-flight-lost.mjs');
const MY_API = 'worker: { fixture: { work: 50ms } }\nload: { burst: 2 }\n';

const files = t.testdir({
  'package.json': JSON.stringify({ scripts: { start: 'exec node server.js' } }),
  'server.js': `process.argv.push('mended'); import('${SERVER}');`,
  'http2-server.js': `process.argv.push('h2c', 'sessions'); import('${server('http2.mjs')}');`,
  'grpc-server.js': `process.argv.push('tryShutdown'); import('${server('grpc.mjs')}');`,
  'api.yaml': 'worker: { command: [node, server.js] }\nload: { burst: 6 }\n',
  'customers.csv': '1\n2\n3\n',
  'bill.sh': `#!/bin/sh\nFAULT=appends exec sh "${join(ROOT, 'fixtures/batch/invoices.sh')}" "$1"\n`,
  'lesson.md': samples('md', ['docs/writing-lessons.md'])[0].replace('>6<', '>0<'),
  Dockerfile: 'FROM node:20\nCMD ["node", "server.js"]\n',
  'app.py': read('test/support/servers/apps.py'),
  k8s: { 'api.yaml': read('test/support/configs/deployment.yaml').replace('/ready', '/health') },
  experiments: { 'my-api.yaml': MY_API, 'other.yaml': MY_API },
});
const dir = folderOutside(t);
cpSync(files, dir, { recursive: true });
chmodSync(join(dir, 'bill.sh'), 0o755);
const { stdout: tarball } = await execa`npm pack ${ROOT} --silent --ignore-scripts --pack-destination ${dir}`;
await execa({ cwd: dir, env: NPM_ENV })`npm install --save-dev ./${tarball}`;

const env = {
  ...NPM_ENV,
  CI_NODE_INDEX: '2',
  CI_NODE_TOTAL: '2',
  GITHUB_STEP_SUMMARY: 'summary.md',
  EXITDRILL_PIPELINE: 'docs',
};
const here = execa({ cwd: dir, preferLocal: true, reject: false, all: true, env });

/** test/package.long.test.ts follows these. */
const ELSEWHERE = ['README.md', 'docs/tutorial.md', 'docs/data-loss.md', 'docs/steps.md'];
const OF_CLONE = 'fixtures/servers/README.md';
const guides = pages.filter((page) => page !== OF_CLONE && !ELSEWHERE.includes(page));
const linesOf = (language, ofPages = guides) =>
  samples(language, ofPages).flatMap((text) => text.match(/(npx )?exitdrill [a-z]+ .*|^(npm install|cp) .*/gm) ?? []);

let outputOfAccept = '';

/** `make soak` runs each line as it stands. Otherwise a check has one drill, and a search is simulated. */
function shortened(line) {
  if (process.env.SOAK || /--only|--sim/.test(line)) return line;
  const drill = line.includes('--batch') ? 'crash' : line.includes('workers/') ? 'stop-mid-item' : 'plain';
  return line
    .replace('exitdrill check', `$& --only ${drill}`)
    .replace(/exitdrill (sweep|tune) graceful-50ms/, '$& --sim');
}

async function runLine(t, line) {
  const { exitCode, all } = await here`sh -c ${shortened(line).replace(/\$\{\{ matrix.shard \}\}/, '1')}`;
  // The server behind the sample with SIGQUIT does not drain on that signal.
  const failing = line.includes('SIGQUIT') || line.includes('# exits with 1');
  // Without ranges, which a busy machine leaves out, --strict rightly fails.
  if (line.includes(' accept ')) outputOfAccept = all;
  if (!skippedAsDisturbed(t, line.includes('--strict') ? outputOfAccept + all : all))
    t.equal(exitCode, failing ? 1 : 0, line, { all });
}

function optionsFor(line) {
  if (line.includes('--image')) return { skip: 'test/containers/ makes images, and drills them' };
  if (line.includes('workers/')) return needs('redis-server');
  if (line.includes('--batch')) return needs('strace');
  if (line.includes('--pid1')) return needsPidNamespace();
  return line.includes('gunicorn') ? needs('gunicorn') : {};
}

// A baseline is accepted before it is required, and a report is made before the samples that fail are stored.
const isEarly = (line) => line.includes(' accept ') || line.includes('&& exitdrill report');
for (const line of linesOf('sh').toSorted((a, b) => isEarly(b) - isEarly(a)))
  t.test(line, optionsFor(line), (t) => runLine(t, line));

t.test('the CI recipes: one shard by each, then their reports', async (t) => {
  const accepted = await here`sh -c ${'exitdrill accept --repeat 5 --runner ci && rm -r results/runs'}`;
  if (skippedAsDisturbed(t, accepted.all)) return;
  outputOfAccept = accepted.all;
  for (const line of linesOf('yaml').toSorted((a, b) => b.includes(' run ') - a.includes(' run ')))
    await runLine(t, line);
});

t.test('the faulty servers, which only a clone has', async (t) => {
  cpSync(join(ROOT, 'fixtures/servers'), join(dir, 'fixtures/servers'), { recursive: true });
  for (const line of linesOf('sh', [OF_CLONE])) await runLine(t, line);
});

t.test('the library', async (t) => {
  const sample = samples('js').find((text) => text.includes("from 'exitdrill'"));
  t.equal((await here`node --input-type=module -e ${`${sample} console.log(metrics.dropped)`}`).all, '8');
});
