import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { NODE_EXTRA_CA_CERTS } from './plain-node.js';

/** Keeps npm quiet, and off the network where its cache will do. Behind a proxy, it needs the machine's certificates. */
export const NPM_ENV = {
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  NODE_EXTRA_CA_CERTS,
};

/** A folder outside the repository, where a file or a dependency that the package lacks cannot be found by accident. */
export function folderOutside(t, prefix = 'exitdrill-') {
  const dir = mkdtempSync(join(tmpdir(), prefix));
  t.teardown(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}
