import { experimentJsonSchema } from '../harness/experiment/json-schema.js';
import { FINDING_CODES, RULES } from '../harness/experiment/names.js';

/** By their paths in the repository. */
export function generatedFiles(): Record<string, string> {
  return {
    'experiment.schema.json': `${JSON.stringify(experimentJsonSchema(), null, 2)}\n`,
    'docs/findings.md': findingsPage(),
  };
}

function findingsPage(): string {
  const text = (words: string): string => words.replace(/[\\<*_[]/g, '\\$&');
  const rows = FINDING_CODES.map(
    (code) => `| [\`${code}\`](#${code}) | ${RULES[code].severity} | ${text(RULES[code].title)} |`,
  );
  const sections = FINDING_CODES.map((code) => {
    const { severity, title, detail, cause, fix, fixIn = {} } = RULES[code];
    const platforms = Object.entries(fixIn).map(([platform, advice]) => `- ${platform}: ${text(advice)}`);
    return [
      `## ${code}`,
      text(`${title} (${severity}).`),
      text(detail),
      `**Likely cause.** ${text(cause)}`,
      `**Fix.** ${text(fix)}`,
      platforms.join('\n'),
    ]
      .filter(Boolean)
      .join('\n\n');
  });
  return `${[
    '# Findings',
    '<!-- Made by `make generated` from harness/kinds/. -->',
    'A finding is a named diagnosis, drawn from the history of a run. `exitdrill explain CODE` prints the same text.\n' +
      'In `run`, findings gate only through `expect.findings`, so one that a later release adds turns no job red.',
    ['| Code | Severity | What happens |', '|---|---|---|', ...rows].join('\n'),
    ...sections,
  ].join('\n\n')}\n`;
}
