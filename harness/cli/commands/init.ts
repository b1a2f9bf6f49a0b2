import { mkdirSync, writeFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { BadInputError, describeProblem } from '../../core/primitives/bad-input.js';
import { formatList } from '../../core/primitives/format.js';
import { blocks } from '../../output/terminal/style.js';
import { EXPERIMENT_NAME, LOCAL_DIR, nameOf, yamlFilesUnder } from '../../storage/files/catalog.js';
import { readExperimentObject } from '../../storage/files/read-experiment.js';
import { experimentFromCompose } from '../../storage/files/stack/index.js';
import type { NoteSort } from '../../storage/files/stack/notes.js';
import { displayPath } from '../../storage/files/text-file.js';
import { secretsComment, writeExperimentFile } from '../../storage/files/write-experiment.js';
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

interface Options {
  readonly from?: string;
  readonly service?: string;
}

const HEADINGS: Readonly<Record<NoteSort, string>> = {
  outside: 'A run may connect to what it did not start:',
  check: 'Before you run it:',
  'not-taken': 'Not taken:',
};

export function main(typed: string | undefined, { from, service }: Options): number {
  if (service !== undefined && from === undefined)
    throw new BadInputError('--service names a service of a Compose file. Add --from compose.yaml.');
  const name = (typed ?? 'deploy').replace(/\.ya?ml$/, '');
  if (!EXPERIMENT_NAME.test(name)) {
    throw new BadInputError(`"${name}" cannot name an experiment. Use letters, digits and hyphens, as in deploy-api.`);
  }
  const existing = yamlFilesUnder(LOCAL_DIR).find((file) => nameOf(file) === name);
  if (existing)
    throw new BadInputError(`${displayPath(existing)} already exists. Give another name: exitdrill init NAME.`);

  const file = join(LOCAL_DIR, `${name}.yaml`);
  const schemaFile = relative(LOCAL_DIR, packageFile('experiment.schema.json'));
  const next = (...commands: string[]): string =>
    `Next:\n${commands.map((each) => `  exitdrill ${each}\n`).join('')}Commit results/baselines/, and add results/runs/ and results/report.html to .gitignore.`;
  if (from === undefined) {
    mkdirSync(LOCAL_DIR, { recursive: true });
    writeFileSync(file, template(schemaFile), { flag: 'wx' });
    print(`Wrote ${file}. ${next(`run ${name}`, `accept ${name}`)}`);
    return EXIT.pass;
  }

  const { app, settings, variables, notes } = experimentFromCompose(resolve(from), service);
  // Nothing is written that a run would refuse.
  const { imported } = readExperimentObject(settings, name, resolve(LOCAL_DIR));
  const linesOf = (sort: string): string[] => notes.filter((note) => note.sort === sort).map(describeProblem);
  mkdirSync(LOCAL_DIR, { recursive: true });
  writeExperimentFile(file, settings, '.', [
    `yaml-language-server: $schema=${schemaFile}`,
    'Give load a path that takes 200 ms or more, so that the signal finds requests under way.',
    ...secretsComment(settings, [...variables]),
    ...linesOf('outside'),
  ]);
  const stop = [...(imported?.taken ?? []), ...(imported?.defaulted ?? [])].filter(({ key }) =>
    /^stop\.(signal|grace|preStop)$/.test(key),
  );
  print(
    blocks(
      `Wrote ${file} for the service ${app}.\nEach run reads its stop settings from ${displayPath(resolve(from))}: ${stop.map(({ key, value }) => `${key} ${value}`).join(', ')}.`,
      variables.length > 0 && `Secrets and unset variables are not in the file. Export ${formatList(variables)}.`,
      ...Object.entries(HEADINGS).map(
        ([sort, heading]) =>
          linesOf(sort).length > 0 && [heading, ...linesOf(sort).map((line) => `  ${line}`)].join('\n'),
      ),
      next(`run ${name}`, `check --experiment ${file}`, `accept ${name}`),
    ),
  );
  return EXIT.pass;
}
