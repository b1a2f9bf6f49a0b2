import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import semver from 'semver';
import t from 'tap';
import { withCertificate } from './support/certificate.js';
import { ROOT, server } from './support/cli.js';
import { read } from './support/docs.js';
import { folderOutside, NPM_ENV } from './support/outside.js';

const VERSIONS = read('.ci/node-versions').trim().split('\n');
const binOf = (version: string): string => join(ROOT, `.tools/node-${version}/bin`);
const envOf = (version: string): Record<string, string> => ({
  ...NPM_ENV,
  PATH: binOf(version) + delimiter + process.env.PATH,
});

// The workers keep to this Node, so that only exitdrill's changes.
const node = (file: string, ...args: string[]): string[] => [process.execPath, server(file), ...args];
const WORKERS = {
  http: { fixture: {} },
  https: { command: node('http2.mjs', 'https', 'sessions') },
  h2c: { command: node('http2.mjs', 'h2c', 'sessions') },
  h2: { command: node('http2.mjs', 'h2', 'sessions') },
  grpc: { command: node('grpc.mjs', 'tryShutdown') },
};

const missing = VERSIONS.filter((version) => !existsSync(join(binOf(version), 'node')));
if (missing.length > 0)
  throw new Error(`.tools has no Node ${missing.join(', ')}. Install micromamba, and run .ci/install.`);

const top = folderOutside(t);
// The newest npm, since older ones build again in spite of --ignore-scripts.
const { stdout: tarball } = await execa({
  cwd: ROOT,
  env: envOf(VERSIONS.at(-1)),
})`npm pack --silent --ignore-scripts --pack-destination ${top}`;

t.test('the versions are the oldest that `engines` allows, and each later line', async (t) => {
  const range = JSON.parse(read('package.json')).engines.node;
  const oldest = semver.minVersion(range);
  const later = Array.from({ length: Number(VERSIONS.at(-1)) - oldest.major }, (_, n) => `${oldest.major + 1 + n}`);
  t.same(VERSIONS, [oldest.version, ...later.filter((line) => semver.intersects(range, line))]);
});

for (const version of VERSIONS) {
  t.test(`Node ${version}`, { timeout: 300_000 }, async (t) => {
    const dir = join(top, version);
    const here = execa({ cwd: dir, env: envOf(version) });
    const exitdrill = (...args: string[]) => here(join(dir, 'node_modules/.bin/exitdrill'), args, { reject: false });
    mkdirSync(join(dir, 'experiments'), { recursive: true });
    writeFileSync(join(dir, 'package.json'), '{ "type": "module" }');
    t.ok(semver.satisfies((await here`node --version`).stdout, version), 'is the Node on PATH');
    await here`npm install --engine-strict ${join(top, tarball)}`;

    withCertificate(join(dir, 'experiments'));
    for (const [protocol, worker] of Object.entries(WORKERS)) {
      const experiment = {
        worker: { ...worker, protocol },
        load: { burst: 3, path: '/shop.Orders/Slow', connections: 'keep-alive' },
        faults: [{ do: 'stop', when: { answered: 3 } }],
        expect: { answered: 3 },
      };
      writeFileSync(join(dir, `experiments/${protocol}.yaml`), JSON.stringify(experiment));
    }
    const ran = await exitdrill('run', '--json', 'experiments');
    t.match(ran, { exitCode: 0, stderr: /^(?!.*\(node:\d+\))/s }, 'runs, with no warning from Node');
    t.same(
      JSON.parse(ran.stdout).runs.map(({ verdict, metrics }) => [verdict, metrics.answered]),
      Object.keys(WORKERS).map(() => ['pass', 3]),
    );
    t.match(await exitdrill('report', '--out', 'report.html'), { exitCode: 0 });
    t.match(readFileSync(join(dir, 'report.html'), 'utf8'), '3 answered');

    const abrupt = 'http.createServer((_, response) => setTimeout(() => response.end(), 300)).listen(process.env.PORT)';
    const checked = await exitdrill('check', '--only', 'plain', '--', process.execPath, '--eval', abrupt);
    t.match(checked, { exitCode: 1, stdout: /in-flight-lost/ }, 'check names the fault of a server');

    const use = `import { loadExperiment, runExperiment } from 'exitdrill';
      console.log((await runExperiment(await loadExperiment('experiments/h2c.yaml'))).verdict);`;
    t.equal((await here`node --input-type module --eval ${use}`).stdout, 'pass', 'the library runs too');
  });
}
