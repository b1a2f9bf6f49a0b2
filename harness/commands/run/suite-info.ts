import { randomUUID } from 'node:crypto';
import { join, relative, sep } from 'node:path';
import { execaSync } from 'execa';
import type { Override } from '../../core/config/overrides.js';
import { secretsInVariables } from '../../core/config/secrets/find.js';
import { isFreeText, maskedSettings } from '../../core/config/secrets/settings.js';
import { shortDigest } from '../../core/primitives/digest.js';
import { writeKeyPath } from '../../core/primitives/key-path.js';
import type { Experiment } from '../../kinds/experiment/experiment.js';
import type { Origin, Suite } from '../../kinds/experiment/suite.js';
import { foldersUpFrom, isCheckoutTop } from '../../storage/files/checkout.js';

export function suiteInfo(known: Omit<Suite, 'id' | 'commit' | 'pipeline'>): Suite {
  return { id: randomUUID(), ...currentOrigin(), folder: projectFolder(), ...known };
}

/** Relative to the checkout, because a retried CI job may be given another build directory. */
function projectFolder(): string {
  const cwd = process.cwd();
  const ciDir = process.env.CI_PROJECT_DIR || process.env.GITHUB_WORKSPACE;
  const top = ciDir && `${cwd}${sep}`.startsWith(join(ciDir, sep)) ? ciDir : foldersUpFrom(cwd).find(isCheckoutTop);
  return top === undefined ? cwd : relative(top, cwd) || '.';
}

export function currentOrigin(): Origin {
  const { EXITDRILL_PIPELINE, GITHUB_RUN_ID, CI_PIPELINE_ID } = process.env;
  return {
    commit: commitOfCi() ?? checkedOutCommit(),
    pipeline: EXITDRILL_PIPELINE || GITHUB_RUN_ID || CI_PIPELINE_ID || undefined,
  };
}

export const commitOfCi = (): string | undefined => process.env.GITHUB_SHA || process.env.CI_COMMIT_SHA || undefined;

const SHORT_WORD = /^[\w./-]{0,24}$/;

/** As `key=value`. Labels go into reports, so free text is given as a digest, which is made without its secrets. */
export function labelOverrides(
  overrides: readonly Override[],
  experiments: readonly Pick<Experiment, 'secrets'>[],
): string[] | undefined {
  const secrets = [...secretsInVariables(process.env), ...experiments.flatMap((each) => each.secrets)];
  const labels = overrides.map(({ path, value }) => {
    const key = writeKeyPath(path);
    const text = typeof value === 'object' && value !== null ? JSON.stringify(value) : String(value ?? '');
    const shown = text === '' || (SHORT_WORD.test(text) && !isFreeText(path));
    return `${key}=${shown ? text : `(digest ${shortDigest(JSON.stringify(maskedSettings(value, secrets, path)))})`}`;
  });
  return labels.length > 0 ? labels : undefined;
}

function checkedOutCommit(): string | undefined {
  const { failed, stdout } = execaSync('git', ['rev-parse', '--verify', 'HEAD'], { reject: false });
  return failed ? undefined : stdout;
}
