/** Writes the files that are made from the source. A test checks that the committed ones are current. */
import { writeFileSync } from 'node:fs';
import { packageFile } from '../harness/worlds/os/package-files.js';
import { generatedFiles } from './generated-files.js';

for (const [path, text] of Object.entries(await generatedFiles())) writeFileSync(packageFile(path), text);
