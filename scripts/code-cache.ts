/** Runs the command that is given, and stores the bytecode of every function that it needed. */
import { writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { codeCacheOf, runBundled } from '../harness/cli/bundled.js';

const bundle = pathToFileURL('dist/bin/cli.js');
const script = runBundled(bundle);
process.on('exit', () => writeFileSync(codeCacheOf(bundle), script.createCachedData()));
