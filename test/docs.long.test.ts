/** Every `exitdrill` line of the docs' samples is run, in a project that has what they speak of. */
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import t from 'tap';
import { CLI, ROOT, server, skippedAsDisturbed } from './support/cli.js';
import { pages, read, samples } from './support/docs.js';
import { needs, needsPidNamespace } from './support/programs.js';

const SERVER = 'fixtures/servers/in-flight-lost.mjs';
const MY_API = 'worker: { fixture: { work: 50ms } }\nload: { burst: 2 }\n';
/** These find what they are there to show. */
const FAILING = [`exitdrill check -- node ${SERVER}`, 'SIGQUIT'];

const dir = t.testdir({
  'package.json': JSON.stringify({ scripts: { start: `exec node ${SERVER} mended` } }),
  'server.js': `process.argv.push('mended'); import('./${SERVER}');`,
  'http2-server.js': `process.argv.push('h2c', 'sessions'); import('${server('http2.mjs')}');`,
  'grpc-server.js': `process.argv.push('tryShutdown'); import('${server('grpc.mjs')}');`,
  'api.yaml': 'worker: { command: [node, server.js] }\nload: { burst: 6 }\n',
  'customers.csv': '1\n2\n3\n',
  'bill.sh': `#!/bin/sh\nFAULT=appends exec sh "${join(ROOT, 'fixtures/batch/invoices.sh')}" "$1"\n`,
  'lesson.md': samples('md', ['docs/writing-lessons.md'])[0].replace('>6<', '>0<'),
  Dockerfile: 'FROM node:20\nCMD ["node", "server.js"]\n',
  'app.py': read('test/support/servers/apps.py'),
  fixtures: t.fixture('symlink', join(ROOT, 'fixtures')),
  k8s: { 'api.yaml': read('test/support/configs/deployment.yaml').replace('/ready', '/health') },
  experiments: { 'my-api.yaml': MY_API, 'other.yaml': MY_API },
  node_modules: {
    exitdrill: t.fixture('symlink', ROOT),
    '.bin': { exitdrill: `#!/bin/sh\nexec node "${CLI}" "$@"\n` },
  },
});
for (const script of ['node_modules/.bin/exitdrill', 'bill.sh']) chmodSync(join(dir, script), 0o755);
const env = { CI_NODE_INDEX: '2', CI_NODE_TOTAL: '2', GITHUB_STEP_SUMMARY: 'summary.md', EXITDRILL_PIPELINE: 'docs' };
const here = execa({ cwd: dir, preferLocal: true, reject: false, all: true, env });

// test/package.long.test.ts follows these.
const guides = pages.filter((page) => !['docs/tutorial.md', 'docs/data-loss.md', 'docs/steps.md'].includes(page));
const linesOf = (language) =>
  samples(language, guides).flatMap((text) => text.match(/(npx )?exitdrill [a-z]+ .*/g) ?? []);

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
  const failing = line === FAILING[0] || line.includes(FAILING[1]) || line.includes('# exits with 1');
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

t.test('the library', async (t) => {
  const sample = samples('js').find((text) => text.includes("from 'exitdrill'"));
  t.equal((await here`node --input-type=module -e ${`${sample} console.log(metrics.dropped)`}`).all, '8');
});
