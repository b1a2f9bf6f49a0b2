/**
 * Runs test files, each in a plain Node, from bundles. `tap FILE` runs them too, but its loaders, and loading hundreds
 * of modules one by one, cost every file more than two seconds.
 *
 *     node dist/scripts/test.js [--jobs N] FILE...
 */
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { build, type OnLoadArgs, type OnLoadResult } from 'esbuild';
import { execa } from 'execa';
import pLimit from 'p-limit';
import { COMMON_JS } from './common-js.js';

/** With more skips than this, too little was tested to call the run green. */
const MOST_SKIPS_FOR_LOAD = 3;
const LOGS = '.tap/logs';
/** Packages that read files beside their own. */
const UNBUNDLED = ['playwright-core', 'typescript', 'esbuild', 'json-schema-to-typescript'];

const { values, positionals: files } = parseArgs({
  options: { jobs: { type: 'string', default: '1' } },
  allowPositionals: true,
});
const bundleName = (file: string): string => relative('.', file).replaceAll('/', '-');

mkdirSync(LOGS, { recursive: true });
// Inside the package, so that its dependencies are found.
const bundles = mkdtempSync('.tap/js-');
process.on('exit', () => rmSync(bundles, { recursive: true }));
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(1));
await build({
  entryPoints: files.map((file) => ({ in: file, out: bundleName(file) })),
  outdir: bundles,
  bundle: true,
  splitting: true,
  platform: 'node',
  format: 'esm',
  banner: { js: COMMON_JS },
  sourcemap: true,
  sourcesContent: false,
  external: UNBUNDLED,
  plugins: [{ name: 'own-url', setup: ({ onLoad }) => onLoad({ filter: /\.ts$/ }, withOwnUrl) }],
});
const outcomes = await pLimit(Number(values.jobs)).map(files, runFile);

const failed = outcomes.filter(({ passed }) => !passed).map(({ file }) => file);
const skipsForLoad = outcomes.flatMap(({ skips }) => skips).filter((line) => line.includes('needs a calm machine'));
const isTooBusy = skipsForLoad.length > MOST_SKIPS_FOR_LOAD;
console.log(`${files.length - failed.length} of ${files.length} files passed.`);
if (failed.length > 0) console.log(`Failed: ${failed.join(' ')}`);
if (isTooBusy)
  console.log(
    `${skipsForLoad.length} tests were skipped because the machine was busy, and at most ${MOST_SKIPS_FOR_LOAD} may be. Run them again on a calm one.`,
  );
if (failed.length > 0 || isTooBusy || files.length === 0) process.exitCode = 1;

/** A test finds its data from where its source is. */
function withOwnUrl({ path }: OnLoadArgs): OnLoadResult {
  const contents = readFileSync(path, 'utf8').replaceAll('import.meta.url', JSON.stringify(pathToFileURL(path)));
  return { contents, loader: 'ts' };
}

async function runFile(file: string): Promise<{ file: string; passed: boolean; skips: string[] }> {
  // tap names snapshots and test folders after the main script.
  const asSource = `data:text/javascript,${encodeURIComponent(`process.argv[1] = ${JSON.stringify(resolve(file))}`)}`;
  const { failed, stdout, stderr, durationMs } = await execa(
    process.execPath,
    ['--enable-source-maps', '--import', asSource, join(bundles, `${bundleName(file)}.js`)],
    { reject: false, stdin: 'ignore', env: { TAP_TIMEOUT: process.env.TAP_TIMEOUT ?? '600' } },
  );
  const log = join(LOGS, `${bundleName(file)}.tap`);
  writeFileSync(log, stdout);
  const skips = stdout.match(/(?<=^ *ok \d+ - ).* # SKIP.*/gm) ?? [];
  const failures = stdout.match(/^( *)not ok .*(\n\1 {2}---$[\s\S]*?^\1 {2}\.\.\.$)?/gm) ?? [];
  const details = [...skips.map((skip) => `     ${skip}`), ...failures, stderr, failed && `     All of it: ${log}`];
  const heading = `${failed ? 'FAIL' : 'ok  '} ${file} (${(durationMs / 1000).toFixed(1)} s)`;
  console.log([heading, ...details].filter(Boolean).join('\n'));
  return { file, passed: !failed, skips };
}
