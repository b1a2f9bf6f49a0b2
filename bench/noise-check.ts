import { mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import pLimit from 'p-limit';
import type { CheckSummary } from '../harness/commands/check/summary.js';
import { packageFile } from '../harness/worlds/os/package-files.js';
import { usageOf } from './benchmark.js';

const RUNNERS: Readonly<Record<string, string>> = { mjs: process.execPath, py: 'python3', sh: 'sh' };

export interface CheckAnswer {
  readonly server: string;
  readonly answer: 'right' | 'inconclusive' | 'wrong';
  readonly reason?: string;
}

/** `check` on each faulty server and on its twin, with the drill that shows the fault. */
export function checkFaultyServers(scratch: string, atOnce: number): Promise<CheckAnswer[]> {
  const cases: [file: string, drill: string, ...options: string[]][] = JSON.parse(
    readFileSync(packageFile('fixtures/servers/drills.json'), 'utf8'),
  );
  const checks = cases.flatMap((each) => [false, true].map((mended) => ({ each, mended })));
  return pLimit(atOnce).map(checks, async ({ each: [file, drill, ...options], mended }): Promise<CheckAnswer> => {
    const [code, extension = ''] = file.split('.');
    const command = [RUNNERS[extension] ?? '', packageFile(`fixtures/servers/${file}`), ...(mended ? ['mended'] : [])];
    const { stdout } = await usageOf(mkdtempSync(join(scratch, 'check-')), [
      'check',
      '--json',
      '--only',
      drill,
      ...options,
      '--',
      ...command,
    ]);
    const { verdict, reason, findings }: CheckSummary = JSON.parse(stdout);
    const found = findings.flatMap((finding) => (finding.severity === 'note' ? [] : finding.code)).join();
    const isRight = mended ? found === '' && verdict === 'pass' : found === code;
    return {
      server: `${file}${mended ? ' mended' : ''}, ${drill}`,
      answer: verdict === 'inconclusive' ? 'inconclusive' : isRight ? 'right' : 'wrong',
      reason: reason ?? `passed with ${found || 'no finding'}`,
    };
  });
}
