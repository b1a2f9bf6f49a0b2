import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { packageFile } from '../harness/worlds/os/package-files.js';

const BUILDS = 2;
const PAUSE_MS = 3000;

/** Does the work beside builds of this project, each started again after a pause, so that the load comes in bursts. */
export async function besideBuilds<Result>(scratch: string, work: () => Promise<Result>): Promise<Result> {
  const over = new AbortController();
  const build = async (outDir: string): Promise<void> => {
    while (!over.signal.aborted) {
      const tsc = [
        packageFile('node_modules/typescript/bin/tsc'),
        '--project',
        packageFile('tsconfig.json'),
        '--outDir',
        outDir,
      ];
      await execa(process.execPath, tsc, { detached: true, reject: false, cancelSignal: over.signal });
      await sleep(PAUSE_MS);
    }
  };
  const builds = Array.from({ length: BUILDS }, (_, index) => build(join(scratch, `build-${index}`)));
  try {
    return await work();
  } finally {
    over.abort();
    await Promise.all(builds);
  }
}
