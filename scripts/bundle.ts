/** The second half of the build. Loading 300 modules one by one would take the command longer than most of its jobs. */
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, type Metafile } from 'esbuild';
import { execaNode } from 'execa';

/** What the CommonJS packages among our dependencies expect to find. */
const COMMON_JS = `import { createRequire as requireFrom } from 'node:module';
const require = requireFrom(import.meta.url), __filename = import.meta.filename;`;

// Names are kept, so that a stack trace can be read.
const FOR_NODE = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  metafile: true,
} as const;

rmSync('dist/bin', { recursive: true, force: true });
const command = await build({
  ...FOR_NODE,
  entryPoints: ['harness/cli/main.ts'],
  outfile: 'dist/bin/cli.js',
  format: 'cjs',
  supported: { 'dynamic-import': false },
  define: { 'import.meta.url': 'bundleUrl' },
  banner: { js: "(function (require, bundleUrl, __filename) { 'use strict';" },
  footer: { js: '})' },
});
// The launcher reads one byte for each character, and esbuild escapes none in regular expressions or tagged templates.
const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
writeFileSync('dist/bin/cli.js', readFileSync('dist/bin/cli.js', 'utf8').replace(/[\u0080-\uFFFF]/g, escaped));
await build({ ...FOR_NODE, entryPoints: ['harness/cli/launch.ts'], outfile: 'dist/bin/exitdrill.js', format: 'esm' });
const keeper = await build({
  ...FOR_NODE,
  entryPoints: ['harness/real/keeper/main.ts'],
  outfile: 'dist/bin/keeper.js',
  format: 'esm',
  banner: { js: COMMON_JS },
});
writeFileSync('dist/bin/LICENSES.txt', licencesOf({ ...command.metafile.inputs, ...keeper.metafile.inputs }));
// Each run starts from the cache of the one before, and adds to it.
for (const args of [['--help'], ['list'], ['validate', 'graceful-50ms']])
  await execaNode('dist/scripts/code-cache.js', args);

await build({
  entryPoints: {
    report: 'harness/web/report/main.ts',
    playground: 'harness/web/playground/main.ts',
    simulator: 'harness/web/playground/worker.ts',
  },
  outdir: 'dist/harness/web',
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
