import type { Explanation, Finding, PlatformFix } from '../../judge/rule.js';
import type { FindingCode } from '../../kinds/experiment/names.js';
import { describeAcceptedBy } from '../text/accepted-errors.js';
import { sanitise } from '../timeline/sanitise.js';
import { blocks, colour, hanging, paragraph, SEVERITY_PAINT } from './style.js';

export function findingHeading({ severity, code }: Pick<Finding, 'severity' | 'code'>): string {
  return `${SEVERITY_PAINT[severity](severity)} ${colour.bold(code)}`;
}

export function describeFinding(finding: Finding, aside = ''): string {
  const part = (label: string, text: string): string => hanging(colour.dim(label.padEnd(5)), sanitise(text), 4);
  const { fixFor, acceptedBy } = finding;
  const remark = [aside, describeAcceptedBy(acceptedBy)].filter(Boolean).join(', ');
  return [
    `  ${findingHeading(finding)}${remark && `  ${colour.dim(remark)}`}`,
    part('Seen', finding.message),
    part('Cause', finding.cause),
    part('Fix', finding.fix),
    ...(fixFor ? [part('', `${fixFor.runtime}: ${fixFor.text}`)] : []),
    ...(fixFor?.shownBy ? [part('Code', fixFor.shownBy)] : []),
  ].join('\n');
}

const section = (heading: string, ...texts: (string | undefined)[]): string[] => [
  `  ${colour.bold(heading)}`,
  ...texts.flatMap((text) => (text ? paragraph(text, 4) : [])),
];

export function explainRule(code: FindingCode, rule: Explanation, fixes: readonly PlatformFix[]): string {
  const { severity, title, cause, fix, detail } = rule;
  return blocks(
    [findingHeading({ severity, code }), paragraph(`${title}.`)],
    paragraph(detail),
    section('Likely cause', cause),
    section('Fix', fix),
    ...fixes.map(({ runtime, text, shownBy }) => section(runtime, text, shownBy && `Code: ${shownBy}`)),
  );
}

/** The code comes last, and is neither wrapped nor indented, since either would break Python. */
export const explainFix = ({ runtime, text, usage, code }: PlatformFix): string =>
  blocks(section(runtime, text, usage), code);
