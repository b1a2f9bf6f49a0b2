import { experimentJsonSchema } from '../harness/kinds/experiment/json-schema.js';
import { FINDING_CODES, RULES } from '../harness/kinds/experiment/names.js';
import { RECIPES } from '../harness/kinds/http/fixes/index.js';
import { everyFix, optionNameOf } from '../harness/kinds/http/platform-fixes.js';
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

function findingsPage(): string {
  const text = (words: string): string => words.replace(/[\\<*_[]/g, '\\$&');
  const rows = FINDING_CODES.map(
    (code) => `| [\`${code}\`](#${code}) | ${RULES[code].severity} | ${text(RULES[code].title)} |`,
  );
  const sections = FINDING_CODES.map((code) => {
    const { severity, title, detail, cause, fix, recipeIn = [] } = RULES[code];
    const platforms = everyFix({ ...RULES[code], code, recipeIn: [] }).map(
      (each) => `- ${each.runtime}: ${text(each.text)}`,
    );
    const links = recipeIn.map((name) => `[${name}](#${optionNameOf(name)})`);
    return [
      `## ${code}`,
      text(`${title} (${severity}).`),
      text(detail),
      `**Likely cause.** ${text(cause)}`,
      `**Fix.** ${text(fix)}`,
      platforms.join('\n'),
      links.length > 0 && `Code to paste: ${links.join(', ')}.`,
    ]
      .filter(Boolean)
      .join('\n\n');
  });
  const recipes = Object.entries(RECIPES).map(([name, recipe]) => {
    const { text: summary, usage = '', code } = recipe('SIGTERM');
    return [`### ${name}`, text(`${summary} ${usage}`.trim()), ...(code ? [`\`\`\`\n${code}\n\`\`\``] : [])].join(
      '\n\n',
    );
  });
  return `${[
    '# Findings',
    '<!-- Made by `make generated` from harness/kinds/. -->',
    'A finding is a named diagnosis, drawn from the history of a run. `exitdrill explain CODE` prints the same text.\n' +
      'In `run`, findings gate only through `expect.findings`, so one that a later release adds turns no job red.',
    ['| Code | Severity | What happens |', '|---|---|---|', ...rows].join('\n'),
    ...sections,
    '## Shutdown recipes',
    'These are for SIGTERM. Under a finding, `check` and `run` give the `explain` command that prints the one for your runtime and stop signal.',
    ...recipes,
  ].join('\n\n')}\n`;
}
