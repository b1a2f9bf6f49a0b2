import { mkdirSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { BadInputError } from '../../core/primitives/bad-input.js';
import { EXPERIMENT_NAME, LOCAL_DIR, nameOf, yamlFilesUnder } from '../../storage/files/catalog.js';
import { displayPath } from '../../storage/files/text-file.js';
import { packageFile } from '../../worlds/os/package-files.js';
import { EXIT } from '../exit-codes.js';
import { print } from '../output.js';

const template = (schemaFile: string): string => `# yaml-language-server: $schema=${schemaFile}
description: A deploy in the middle of traffic loses no request.

worker:
  # A built-in worker, so that this file runs as it is. To drill your own server, put these in its place:
  #   command: [node, server.js]   # it must listen on $PORT
  #   cwd: ..                      # from this file's folder
  #   ready: { http: /health }
  fixture: { work: 300ms, shutdown: graceful }

supervisor:
  stop: { signal: SIGTERM, grace: 2s }

# Choose a path that takes 200 ms or more, so that the signal finds requests under way.
load: { burst: 6, path: / }

faults:
  # With needsInFlight, a run in which the signal finds no request is inconclusive, and cannot pass.
  - { do: stop, when: { inFlight: all }, after: 100ms, needsInFlight: true }

expect: { rejected: 0, dropped: 0, graceKills: 0 }
`;

export function main(typed: string | undefined): number {
  const name = (typed ?? 'deploy').replace(/\.ya?ml$/, '');
  if (!EXPERIMENT_NAME.test(name)) {
    throw new BadInputError(`"${name}" cannot name an experiment. Use letters, digits and hyphens, as in deploy-api.`);
  }
  const existing = yamlFilesUnder(LOCAL_DIR).find((file) => nameOf(file) === name);
  if (existing)
    throw new BadInputError(`${displayPath(existing)} already exists. Give another name: exitdrill init NAME.`);

  const file = join(LOCAL_DIR, `${name}.yaml`);
  mkdirSync(LOCAL_DIR, { recursive: true });
  writeFileSync(file, template(relative(LOCAL_DIR, packageFile('experiment.schema.json'))), { flag: 'wx' });
  print(
    `Wrote ${file}. Next:\n  exitdrill run ${name}\n  exitdrill accept ${name}\nCommit results/baselines/, and add results/runs/ and results/report.html to .gitignore.`,
  );
  return EXIT.pass;
}
