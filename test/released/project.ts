import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT } from '../support/cli.js';

/** What the first release wrote. See the README there. */
export const V1 = join(ROOT, 'test/released/v1');

/** A copy of its project, outside the repository, so that none of our own experiments or baselines is found. */
export function copyOfProject(t) {
  const dir = mkdtempSync(join(tmpdir(), 'exitdrill-v1-'));
  t.teardown(() => rmSync(dir, { recursive: true, force: true }));
  cpSync(join(V1, 'project'), dir, { recursive: true });
  return dir;
}
