/** The second half of the build. Loading 300 modules one by one would take the command longer than most of its jobs. */
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, type Metafile } from 'esbuild';

/** What the CommonJS packages among our dependencies expect to find. */
const COMMON_JS = `import { createRequire as requireFrom } from 'node:module';
const require = requireFrom(import.meta.url), __filename = import.meta.filename;`;

const { metafile } = await build({
  entryPoints: { exitdrill: 'harness/cli/main.ts', keeper: 'harness/real/keeper/main.ts' },
  outdir: 'dist/bin',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  banner: { js: COMMON_JS },
  // Names are kept, so that a stack trace can be read.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  metafile: true,
});
writeFileSync('dist/bin/LICENSES.txt', licencesOf(metafile));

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

function licencesOf({ inputs }: Metafile): string {
  const packages = Object.keys(inputs).flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
  return [...new Set(packages)]
    .flatMap((dir) =>
      readdirSync(dir)
        .filter((file) => /^licen[cs]e/i.test(file))
        .map((file) => `${dir.split('node_modules/').at(-1)}\n\n${readFileSync(join(dir, file), 'utf8')}`),
    )
    .join('\n\n');
}
