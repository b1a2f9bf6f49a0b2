import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { WHEN_LESS_BUSY } from '#harness/judge/disturbance';
import { hostedCommand } from './cli-host/pool.js';
import { skippedAsBusy } from './machine-load.js';
import './plain-node.js';

export const ROOT = fileURLToPath(new URL('../../', import.meta.url));
export const CLI = join(ROOT, 'dist/bin/exitdrill.js');
export const server = (name) => join(ROOT, 'test/support/servers', name);

for (const name of Object.keys(process.env)) if (/^(GITHUB_|CI_|EXITDRILL_)/.test(name)) delete process.env[name];

/** The command in a process of its own, for a test of its start, its signals or its streams. */
export function spawnExitdrill(cwd, args, options = {}) {
  return execa(process.execPath, [CLI, ...args], { cwd, reject: false, all: true, ...options });
}

const hosted = hostedCommand(join(ROOT, 'dist/bin/main.js'));

/** The command, in a process that has loaded it already. */
export const exitdrill = (cwd, args, { env, ...others } = {}) =>
  // Node reads its own variables only as it starts.
  Object.keys(others).length > 0 || Object.keys(env ?? {}).some((name) => name.startsWith('NODE_'))
    ? spawnExitdrill(cwd, args, { env, ...others })
    : hosted(cwd, args, env);

/** Runs with --json. `run` is the first run of the document. */
export async function exitdrillJson(cwd, args, options = {}) {
  const { exitCode, stdout, stderr } = await exitdrill(cwd, [args[0], '--json', ...args.slice(1)], options);
  const document = JSON.parse(stdout);
  return { exitCode, stderr, document, run: document.runs?.[0] };
}

/** A folder that holds one experiment, named `x`. */
export function project(t, experiment, files = {}) {
  const text = typeof experiment === 'string' ? experiment : JSON.stringify(experiment);
  return t.testdir({ experiments: { 'x.yaml': text }, ...files });
}

export function runDirs(dir) {
  return readdirSync(join(dir, 'results/runs')).map((name) => join(dir, 'results/runs', name));
}

export function readLines(file) {
  return readFileSync(file, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

/** Terminal output without its line wrapping. */
export const unwrapped = (text) => text.replace(/\s+/g, ' ');

export const codes = ({ findings }) => findings.map(({ code }) => code);

/**
 * A verdict on real time can be tested only on a calm machine. This skips the rest of the test where exitdrill gave up
 * for that reason, and the test's own measurement bears it out.
 */
export const skippedAsDisturbed = (t, output) => unwrapped(output ?? '').includes(WHEN_LESS_BUSY) && skippedAsBusy(t);
