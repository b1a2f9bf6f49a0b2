/** A default `check` of programs that we did not write, and a kill under audited writes where they store data. */

import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { execa } from 'execa';
import { markdownTable } from 'markdown-table';
import type { CheckSummary } from '../../harness/commands/check/summary.js';
import type { Finding, Severity } from '../../harness/judge/rule.js';
import type { RunResult } from '../../harness/kinds/experiment/result.js';
import { type Benchmark, CLI } from '../benchmark.js';
import { INSTALLED, PROGRAMS, type Program, type Stores } from './programs.js';

const PATH = [join(INSTALLED, 'conda/bin'), join(INSTALLED, 'npm/node_modules/.bin'), process.env.PATH].join(delimiter);

interface Trial {
  readonly cells: readonly string[];
  readonly misses: readonly string[];
}

export const field: Benchmark = async (scratch) => {
  if (!existsSync(INSTALLED)) {
    console.log('  The programs are not installed. bench/field/install fetches them.');
    return false;
  }
  const only = process.env.PROGRAMS?.split(',');
  const rows = [['Program', '`plain`', 'Errors', 'Warnings', 'Killed under writes']];
  const misses: string[] = [];
  for (const program of PROGRAMS.filter(({ name }) => only?.includes(name) ?? true)) {
    const trials = [await defaultCheck(program, join(scratch, program.name))];
    if (program.stores) trials.push(await kill(program, program.stores, join(scratch, `${program.name}-kill`)));
    rows.push([program.title, ...trials.flatMap(({ cells }) => cells)]);
    misses.push(...trials.flatMap((trial) => trial.misses.map((miss) => `  ${program.name}: ${miss}`)));
  }
  console.log([markdownTable(rows, { alignDelimiters: false }), ...misses].join('\n'));
  return rows.length > 1 && misses.length === 0;
};

async function defaultCheck(program: Program, folder: string): Promise<Trial> {
  const command = await setUp(program, folder);
  const summary: CheckSummary = await exitdrillIn(folder, ['check', ...(program.options ?? []), '--', ...command]);
  const errors = codesOf(summary.findings, 'error');
  const undecided = summary.runs.filter(
    ({ name, verdict }) =>
      verdict === 'inconclusive' || verdict === 'error' || (name === 'plain' && verdict === 'skipped'),
  );
  return {
    cells: [
      summary.runs.find(({ name }) => name === 'plain')?.verdict ?? '',
      asCode(errors),
      asCode(codesOf(summary.findings, 'warning')),
    ],
    misses: [
      ...undecided.map(({ name, reason }) => `${name} gave no answer: ${reason}`),
      ...unconfirmed(summary.findings, [...program.errors, ...(program.errorsAtTimes ?? [])]),
      ...program.errors.flatMap((code) => (errors.includes(code) ? [] : `${code} was not found`)),
    ],
  };
}

async function kill(program: Program, { write, audit, errorsAtTimes }: Stores, folder: string): Promise<Trial> {
  const experiment = {
    worker: { command: await setUp(program, folder), ready: { timeout: '60s' } },
    load: [
      { ...write, warmUp: '10s', rate: '20/s', duration: '2s' },
      { ...write, warmUp: '10s', burst: 1, start: 'restarted' },
    ],
    faults: [{ do: 'kill', target: 'tree', atOnce: true, when: { answered: 20 } }],
    audit,
  };
  writeFileSync(join(folder, 'kill.yaml'), JSON.stringify(experiment));
  const { runs, reason }: { runs: RunResult[]; reason?: string } = await exitdrillIn(folder, ['run', 'kill.yaml']);
  const { verdict, findings = [], metrics: { writesKept = 0, writesLost = 0 } = {} } = runs[0] ?? {};
  const errors = asCode(codesOf(findings, 'error'));
  return {
    cells: [`${writesKept} kept, ${writesLost} lost${errors && `: ${errors}`}`],
    misses: [
      ...(verdict === 'pass' || errors ? [] : [`the kill gave no answer: ${reason}`]),
      ...unconfirmed(findings, errorsAtTimes ?? []),
    ],
  };
}

/** Returns the program's command. */
async function setUp({ files = {}, setUp: script, command }: Program, folder: string): Promise<string[]> {
  mkdirSync(folder);
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  if (script) await execa({ ...placeIn(folder), shell: true })(script);
  return command.split(' ').map((word) => word.replace('{folder}', folder).replace('{installed}', INSTALLED));
}

/** Several of the programs write to their user's home. */
const placeIn = (folder: string): { cwd: string; env: Record<string, string> } => ({
  cwd: folder,
  env: { PATH, HOME: folder },
});

async function exitdrillIn<Document>(folder: string, [command = '', ...args]: readonly string[]): Promise<Document> {
  const { stdout } = await execa({
    ...placeIn(folder),
    reject: false,
  })`${process.execPath} ${CLI} ${command} --json ${args}`;
  return JSON.parse(stdout);
}

const codesOf = (findings: readonly Finding[], severity: Severity): string[] =>
  findings.flatMap((finding) => (finding.severity === severity ? finding.code : []));

const asCode = (codes: readonly string[]): string => codes.map((code) => `\`${code}\``).join(', ');

/** A leak is only a warning, but a false one sends a user on a long search. */
const unconfirmed = (findings: readonly Finding[], confirmed: readonly string[]): string[] =>
  findings.flatMap(({ severity, code, message }) =>
    (severity === 'error' || code === 'memory-grows') && !confirmed.includes(code)
      ? `${code} is not confirmed: ${message}`
      : [],
  );
