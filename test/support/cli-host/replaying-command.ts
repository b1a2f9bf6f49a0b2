import { existsSync, mkdtempSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { COMMON_JS } from '#scripts/common-js';
import { CLI, ROOT } from '../cli.js';

const REPLAY = join(ROOT, 'test/support/cli-host/replay.mjs');

/** Bundles the command with replay.mjs in the place of the module that opens the worlds, once for each build. */
export async function replayingCommand(): Promise<string> {
  const dir = join(ROOT, `dist/replaying-${statSync(CLI).mtimeMs}-${statSync(REPLAY).mtimeMs}`);
  if (!existsSync(dir)) await bundleInto(dir);
  return join(dir, 'main.js');
}

async function bundleInto(dir: string): Promise<void> {
  const outdir = mkdtempSync(`${dir}-`);
  try {
    await build({
      entryPoints: [join(ROOT, 'dist/harness/cli/main.js')],
      outdir,
      bundle: true,
      splitting: true,
      platform: 'node',
      format: 'esm',
      banner: { js: COMMON_JS },
      plugins: [
        { name: 'replay', setup: ({ onResolve }) => onResolve({ filter: /\/worlds\.js$/ }, () => ({ path: REPLAY })) },
      ],
    });
    renameSync(outdir, dir);
  } catch (error) {
    rmSync(outdir, { recursive: true });
    // Another test file may have been quicker.
    if (!existsSync(dir)) throw error;
  }
}
