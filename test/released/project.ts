import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT } from '../support/cli.js';

/** What the first release wrote. See the README there. */
export const V1 = join(ROOT, 'test/released/v1');
export const V1_LATER = join(ROOT, 'test/released/v1-later');

/** A copy of a release's project, outside the repository, so that none of our own experiments or baselines is found. */
export function copyOfProject(t, release = V1) {
  const dir = mkdtempSync(join(tmpdir(), 'exitdrill-v1-'));
  t.teardown(() => rmSync(dir, { recursive: true, force: true }));
  cpSync(join(release, 'project'), dir, { recursive: true });
  return dir;
}
