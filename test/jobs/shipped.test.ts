import { join } from 'node:path';
import t from 'tap';
import { nameOf, SHIPPED_DIR, yamlFilesUnder } from '#harness/experiment/catalog';
import { exitdrillJson, skippedAsDisturbed } from '../support/cli.js';
import { needs } from '../support/programs.js';

for (const name of yamlFilesUnder(join(SHIPPED_DIR, 'jobs')).map(nameOf)) {
  t.test(
    `${name} meets its expectations and its baseline`,
    name.startsWith('bullmq') ? needs('redis-server') : {},
    async (t) => {
      const { run } = await exitdrillJson(t.testdir(), ['run', name, '--require-baseline']);
      if (!skippedAsDisturbed(t, run.reason)) t.same([run.verdict, run.reason], ['pass', undefined]);
    },
  );
}
