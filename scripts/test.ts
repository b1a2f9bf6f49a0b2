/**
 * Runs test files, each in a plain Node. `tap FILE` runs them too, but its loaders cost every file more than a second.
 *
 *     node dist/scripts/test.js [--jobs N] FILE...
 */
import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { transform } from 'esbuild';
import { execa } from 'execa';
import pLimit from 'p-limit';
import { globSync } from 'tinyglobby';

/** With more skips than this, too little was tested to call the run green. */
const MOST_SKIPS_FOR_LOAD = 3;
const OUT = '.tap/js';

const { values, positionals: files } = parseArgs({
  options: { jobs: { type: 'string', default: '1' } },
  allowPositionals: true,
});
const compiled = (file: string): string => join(OUT, file.replace(/\.ts$/, '.js'));

await Promise.all(globSync('test/**/*.ts').map(compile));
// Some tests import from fixtures/ by a relative path.
rmSync(join(OUT, 'fixtures'), { force: true });
symlinkSync(resolve('fixtures'), join(OUT, 'fixtures'));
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
async function compile(file: string): Promise<void> {
  const source = resolve(file);
  const { code } = await transform(readFileSync(source, 'utf8'), {
    loader: 'ts',
    sourcefile: source,
    sourcemap: 'inline',
    define: {
      'import.meta.url': JSON.stringify(pathToFileURL(source)),
      'import.meta.dirname': JSON.stringify(dirname(source)),
    },
  });
  mkdirSync(dirname(compiled(file)), { recursive: true });
  writeFileSync(compiled(file), code);
}

async function runFile(file: string): Promise<{ file: string; passed: boolean; skips: string[] }> {
  // tap names snapshots and test folders after the main script.
  const asSource = `data:text/javascript,${encodeURIComponent(`process.argv[1] = ${JSON.stringify(resolve(file))}`)}`;
  const { failed, stdout, stderr, durationMs } = await execa(
    process.execPath,
    ['--enable-source-maps', '--import', asSource, compiled(file)],
    { reject: false, stdin: 'ignore', env: { TAP_TIMEOUT: process.env.TAP_TIMEOUT ?? '600' } },
  );
  const log = `${compiled(file)}.tap`;
  writeFileSync(log, stdout);
  const skips = stdout.match(/(?<=^ *ok \d+ - ).* # SKIP.*/gm) ?? [];
  const failures = stdout.match(/^( *)not ok .*(\n\1 {2}---$[\s\S]*?^\1 {2}\.\.\.$)?/gm) ?? [];
  const details = [...skips.map((skip) => `     ${skip}`), ...failures, stderr, failed && `     All of it: ${log}`];
  const heading = `${failed ? 'FAIL' : 'ok  '} ${file} (${(durationMs / 1000).toFixed(1)} s)`;
  console.log([heading, ...details].filter(Boolean).join('\n'));
  return { file, passed: !failed, skips };
}
