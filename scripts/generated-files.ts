import { experimentJsonSchema } from '../harness/kinds/experiment/json-schema.js';
import { findingsPage } from './findings-page.js';
import { settingsTypes } from './settings-types.js';

/** By their paths in the repository. */
export async function generatedFiles(): Promise<Record<string, string>> {
  const schema = experimentJsonSchema();
  return {
    'experiment.schema.json': `${JSON.stringify(schema, null, 2)}\n`,
    'harness/library/settings.ts': await settingsTypes(schema),
    'docs/reference/findings.md': findingsPage(),
  };
}
