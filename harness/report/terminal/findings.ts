import type { FindingCode } from '../../experiment/names.js';
import type { Explanation, Finding } from '../../judge/rule.js';
import { sanitise } from '../../timeline/sanitise.js';
import { blocks, colour, hanging, paragraph, SEVERITY_PAINT } from './style.js';

export function findingHeading({ severity, code }: Pick<Finding, 'severity' | 'code'>): string {
  return `${SEVERITY_PAINT[severity](severity)} ${colour.bold(code)}`;
}

export function describeFinding(finding: Finding, aside = ''): string {
  const part = (label: string, text: string): string => hanging(colour.dim(label.padEnd(5)), sanitise(text), 4);
  return [
    `  ${findingHeading(finding)}${aside && `  ${colour.dim(aside)}`}`,
    part('Seen', finding.message),
    part('Cause', finding.cause),
    part('Fix', finding.fix),
  ].join('\n');
}

export function explainRule(
  code: FindingCode,
  { severity, title, cause, fix, detail, fixIn = {} }: Explanation,
): string {
  const part = (heading: string, text: string): string[] => [`  ${colour.bold(heading)}`, paragraph(text, 4)];
  return blocks(
    [findingHeading({ severity, code }), paragraph(`${title}.`)],
    paragraph(detail),
    part('Likely cause', cause),
    part('Fix', fix),
    ...Object.entries(fixIn).map(([platform, text]) => part(platform, text)),
  );
}
