/** The second half of the build. Loading 300 modules one by one would take the command longer than most of its jobs. */
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, type Metafile } from 'esbuild';
import { COMMON_JS } from './common-js.js';

// Names are kept, so that a stack trace can be read.
const FOR_NODE = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'esm',
  outdir: 'dist/bin',
  chunkNames: 'chunks/[name]-[hash]',
  banner: { js: COMMON_JS },
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  metafile: true,
} as const;

rmSync('dist/bin', { recursive: true, force: true });
// Split, so that a command compiles only the code that it uses.
const command = await build({ ...FOR_NODE, entryPoints: { main: 'harness/cli/main.ts' }, splitting: true });
await build({ ...FOR_NODE, entryPoints: { exitdrill: 'harness/cli/launch.ts' }, external: ['./main.js'] });
const keeper = await build({ ...FOR_NODE, entryPoints: { keeper: 'harness/worlds/real/keeper/main.ts' } });
writeFileSync('dist/bin/LICENSES.txt', licencesOf({ ...command.metafile.inputs, ...keeper.metafile.inputs }));

await build({
  entryPoints: {
    report: 'harness/output/web/main.ts',
    playground: 'harness/teaching/web/main.ts',
    simulator: 'harness/teaching/web/worker.ts',
  },
  outdir: 'dist/harness/scripts',
  charset: 'utf8',
  bundle: true,
  minify: true,
});

function licencesOf(inputs: Metafile['inputs']): string {
  const packages = Object.keys(inputs).flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
  return [...new Set(packages)]
    .flatMap((dir) =>
      readdirSync(dir)
        .filter((file) => /^licen[cs]e/i.test(file))
        .map((file) => `${dir.split('node_modules/').at(-1)}\n\n${readFileSync(join(dir, file), 'utf8')}`),
    )
    .join('\n\n');
}
