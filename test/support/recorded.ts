/**
 * The command, with each real run replaced by its recording in test/recordings/. Planning, judging, follow-ups, storing
 * and output are all the product's own. Under SOAK the runs are real, and under RECORD they are recorded again.
 */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { parse } from 'yaml';
import { checkWith } from './check.js';
import * as real from './cli.js';
import { hostedCommand } from './cli-host/pool.js';
import { replayingCommand } from './cli-host/replaying-command.js';

const isReal = Boolean(process.env.SOAK || process.env.RECORD);
const replay = hostedCommand(await replayingCommand());
const commandsIn = new Map<string, number>();

/** A recording is named after the test's folder, which tap names after the test, and the number of the command there. */
function nextRecording(cwd: string): string {
  commandsIn.set(cwd, (commandsIn.get(cwd) ?? 0) + 1);
  const [, file, test] = /^test-(.+?)(?:\.calm|\.slow|\.long)?\.test\.ts-(.+?)-*$/.exec(basename(cwd));
  return join(real.ROOT, 'test/recordings', file, `${test}.${commandsIn.get(cwd)}.json.gz`);
}

const runsIn = (cwd: string): string[] =>
  existsSync(join(cwd, 'results/runs'))
    ? real.runDirs(cwd).filter((dir) => existsSync(join(dir, 'history.ndjson')))
    : [];

function record(file: string, dirs: string[]): void {
  const runs = dirs.sort().map((dir) => {
    const { name } = JSON.parse(readFileSync(join(dir, 'result.json'), 'utf8'));
    const { load, faults, supervisor } = parse(readFileSync(join(dir, 'experiment.yaml'), 'utf8'));
    return { asked: { name, load, faults, supervisor }, events: real.readLines(join(dir, 'history.ndjson')) };
  });
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(
    file,
    gzipSync(JSON.stringify(runs).replaceAll(real.ROOT, '/project/').replaceAll(`${homedir()}/`, '~/')),
  );
}

export async function exitdrill(cwd: string, args: string[]) {
  const file = nextRecording(cwd);
  if (!isReal && !existsSync(file)) throw new Error(`${file} is missing. Run \`make recordings\`.`);
  const before = runsIn(cwd);
  const result = await (isReal ? real.exitdrill(cwd, args) : replay(cwd, args, { RECORDING: file }));
  const made = runsIn(cwd).filter((dir) => !before.includes(dir));
  if (process.env.RECORD) record(file, made);
  if (isReal) return result;

  if (result.exitCode === 4) throw new Error(result.stderr);
  const { length } = JSON.parse(gunzipSync(readFileSync(file)));
  if (made.length !== length)
    throw new Error(`${file} has ${length} runs, and ${made.length} were made. Run \`make recordings\`.`);
  return result;
}

export const check = checkWith(exitdrill);

/** A replay never skips. Nor does a recording run, since what it leaves must pass. */
export const skippedAsDisturbed = (t, output: string): boolean =>
  Boolean(process.env.SOAK) && real.skippedAsDisturbed(t, output);

/** A test that one drill of a command gives these counts and findings. */
export const drillsAs =
  (command, [drill, ...options], counts, found) =>
  async (t) => {
    const summary = await check(t.testdir(), ['--only', drill, ...options], command);
    if (skippedAsDisturbed(t, summary.reasons)) return;
    t.same([summary.counts(drill), summary.found], [counts, found]);
  };
