import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import './plain-node.js';

export const ROOT = fileURLToPath(new URL('../../', import.meta.url));
export const CLI = join(ROOT, 'dist/bin/exitdrill.js');
export const server = (name) => join(ROOT, 'test/support/servers', name);

for (const name of Object.keys(process.env)) if (/^(GITHUB_|CI_|EXITDRILL_)/.test(name)) delete process.env[name];

export function exitdrill(cwd, args, options = {}) {
  return execa(process.execPath, [CLI, ...args], { cwd, reject: false, all: true, ...options });
}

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
 * A verdict on real time can be tested only on a calm machine. Where exitdrill says that it was not, this skips the
 * rest of the test visibly, with the evidence.
 */
export function skippedAsDisturbed(t, output) {
  const [evidence] =
    /the machine was busy.*?(gave no undisturbed answer|are a loose gate|stay as a calm machine gave them)/s.exec(
      unwrapped(output ?? ''),
    ) ?? [];
  if (evidence) t.pass('needs a calm machine', { skip: evidence });
  return evidence !== undefined;
}
