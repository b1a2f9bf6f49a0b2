#!/usr/bin/env node
/** Built with no chunk to load. If the command's own cannot be loaded, Node would exit with 1, which is the code of a failed run. */
import { withFix } from '../core/primitives/system-errors.js';
import { EXIT } from './exit-codes.js';

try {
  await import('./main.js');
} catch (error) {
  console.error(`exitdrill itself failed: ${withFix((error as Error).message)}`);
  process.exitCode = EXIT.harnessFailed;
}
