/**
 * The second half of the build: all the code that the package ships. Loading hundreds of modules one by one would take
 * the command longer than most of its jobs, and installing whole dependencies would take four times the space.
 */
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { build } from 'esbuild';
import { COMMON_JS } from './common-js.js';
import { gatherDeclarations } from './declarations.js';

/** Their package has twenty more. */
const FONTS = ['DejaVuSans.ttf', 'DejaVuSans-Bold.ttf'].map((name) => `node_modules/dejavu-fonts-ttf/ttf/${name}`);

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

for (const folder of ['dist/bin', 'dist/types']) rmSync(folder, { recursive: true, force: true });
// Split, so that a command compiles only the code that it uses.
const command = await build({
  ...FOR_NODE,
  entryPoints: { main: 'harness/cli/main.ts', library: 'harness/index.ts' },
  splitting: true,
});
await build({ ...FOR_NODE, entryPoints: { exitdrill: 'harness/cli/launch.ts' }, external: ['./main.js'] });
const keeper = await build({ ...FOR_NODE, entryPoints: { keeper: 'harness/worlds/real/keeper/main.ts' } });
await build({ ...FOR_NODE, entryPoints: { fixture: 'harness/worlds/real/fixture.ts' }, banner: {} });
for (const font of FONTS) cpSync(font, join('dist/bin/fonts', basename(font)));
const declarations = gatherDeclarations('dist/harness/index.d.ts', 'dist/types');
const code = Object.keys({ ...command.metafile.inputs, ...keeper.metafile.inputs });
writeFileSync(
  'dist/bin/LICENSES.txt',
  licencesOf([...code, ...declarations.map((file) => relative('.', file)), ...FONTS]),
);

await build({
  entryPoints: {
    report: 'harness/output/web/main.ts',
    playground: 'harness/teaching/web/main.ts',
    simulator: 'harness/teaching/web/worker.ts',
  },
  outdir: 'dist/bin/pages',
  charset: 'utf8',
  bundle: true,
  minify: true,
});

function licencesOf(files: readonly string[]): string {
  const packages = files.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
  return [...new Set(packages)]
    .flatMap((dir) => licencesIn(dir).map((text) => `${dir.split('node_modules/').at(-1)}\n\n${text}`))
    .join('\n\n');
}

/** A package with no file for its licence has it at the end of its README. */
function licencesIn(dir: string): string[] {
  const textsOf = (name: RegExp): string[] =>
    readdirSync(dir)
      .filter((file) => name.test(file))
      .map((file) => readFileSync(join(dir, file), 'utf8'));
  const ofFiles = textsOf(/^licen[cs]e/i);
  return ofFiles.length > 0
    ? ofFiles
    : textsOf(/^readme/i).flatMap((text) => /^#+ licen[cs]e.*/ims.exec(text)?.[0] ?? []);
}
