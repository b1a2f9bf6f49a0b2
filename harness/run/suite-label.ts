import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import type { Suite } from '../judge/suite.js';

export function labelSuite(known: Omit<Suite, 'id' | 'commit' | 'pipeline'>): Suite {
  const { GITHUB_SHA, CI_COMMIT_SHA, EXITDRILL_PIPELINE, GITHUB_RUN_ID, CI_PIPELINE_ID } = process.env;
  return {
    id: randomUUID(),
    commit: GITHUB_SHA || CI_COMMIT_SHA || checkedOutCommit(),
    pipeline: EXITDRILL_PIPELINE || GITHUB_RUN_ID || CI_PIPELINE_ID || undefined,
    ...known,
  };
}

function checkedOutCommit(): string | undefined {
  try {
    return execFileSync('git', ['rev-parse', '--verify', 'HEAD'], { encoding: 'utf8', stdio: 'pipe' }).trim();
  } catch {
    // No git, or no repository.
    return undefined;
  }
}
