import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import t from 'tap';
import { findProgram } from '#harness/worlds/os/programs';
import { exitdrillJson, ROOT, readLines, skippedAsDisturbed } from '../support/cli.js';
import { traced } from '../support/leftovers.js';
import { needs } from '../support/programs.js';

const FOLDER = join(ROOT, 'experiments/orders');
const FILES = readdirSync(FOLDER).filter((file) => file.startsWith('orders-'));
const POSTGRES = needs('pg_createcluster');
const COUNTS = `select count(*), count(*) filter (where times > 1)
  from (select count(*) as times from orders group by ref) as refs`;

/** Runs a shipped experiment as it is, with a psql that has the database count for itself whenever it is audited. */
async function runAndCount(t, file) {
  const dir = t.testdir({
    psql: `#!/bin/sh
'${findProgram('psql')}' -XAt "$2" -c '${COUNTS}' > "$COUNTS_FILE" && exec '${findProgram('psql')}' "$@"
`,
  });
  chmodSync(join(dir, 'psql'), 0o755);
  const { env: tracing, leftovers } = traced(dir);
  const PATH = dir + delimiter + process.env.PATH;
  const env = { ...tracing, PATH, COUNTS_FILE: join(dir, 'counts') };
  const { run } = await exitdrillJson(dir, ['run', '--require-baseline', join(FOLDER, file)], { env });
  const { writesKept, writesRepeated, writesUnconfirmed } = run.metrics;
  // Where writes are lost, the audit stores one of its own to see that it can find it.
  const { controls = [] } = readLines(resolve(dir, run.dir, 'history.ndjson')).find(({ type }) => type === 'audited');
  const ofAudit = controls.filter(({ result }) => result === 'listed').length;
  t.same(
    [writesKept + writesRepeated + writesUnconfirmed + ofAudit, writesRepeated],
    readFileSync(env.COUNTS_FILE, 'utf8').split('|').map(Number),
    'the orders that are stored, and those that are stored again',
  );
  t.same(await leftovers(), []);
  if (!skippedAsDisturbed(t, run.reason)) t.same([run.verdict, run.reason], ['pass', undefined]);
}

t.equal(FILES.length, 5);
for (const file of FILES)
  t.test(`${file} passes, and its counts are the database's own`, POSTGRES, (t) => runAndCount(t, file));

for (let round = 1; round <= (process.env.SOAK ? 20 : 0); round++)
  t.test(`the correct service is clean, round ${round}`, POSTGRES, (t) => runAndCount(t, 'orders-correct.yaml'));
