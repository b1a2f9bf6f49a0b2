import type { Explanation, Finding } from '../../judge/rule.js';
import type { FindingCode } from '../../kinds/experiment/names.js';
import { everyFix } from '../../kinds/http/platform-fixes.js';
import { describeAcceptedBy } from '../text/accepted-errors.js';
import { sanitise } from '../timeline/sanitise.js';
import { blocks, colour, hanging, paragraph, SEVERITY_PAINT } from './style.js';

export function findingHeading({ severity, code }: Pick<Finding, 'severity' | 'code'>): string {
  return `${SEVERITY_PAINT[severity](severity)} ${colour.bold(code)}`;
}

/** Code that one of the `earlier` findings has shown is not repeated. */
export function describeFinding(finding: Finding, aside = '', earlier: readonly Finding[] = []): string {
  const part = (label: string, text: string): string => hanging(colour.dim(label.padEnd(5)), sanitise(text), 4);
  const { fixFor, acceptedBy } = finding;
  const remark = aside || describeAcceptedBy(acceptedBy);
  const shownUnder = fixFor?.code && earlier.find((other) => other.fixFor?.code === fixFor.code)?.code;
  const pointer = shownUnder ? ` The code is above, under ${shownUnder}.` : '';
  return blocks(
    [
      `  ${findingHeading(finding)}${remark && `  ${colour.dim(remark)}`}`,
      part('Seen', finding.message),
      part('Cause', finding.cause),
      part('Fix', finding.fix),
      ...(fixFor ? [part('', `${fixFor.runtime}: ${fixFor.text}${pointer}`)] : []),
    ],
    !shownUnder && fixFor?.code !== undefined && pastable(fixFor.code),
  );
}

/** Neither wrapped nor indented, since either would break Python. */
const pastable = (code: string): string =>
  code
    .split('\n')
    .map((line) => sanitise(line))
    .join('\n');

export function explainRule(code: FindingCode, rule: Explanation): string {
  const { severity, title, cause, fix, detail } = rule;
  const part = (heading: string, text: string): string[] => [`  ${colour.bold(heading)}`, paragraph(text, 4)];
  return blocks(
    [findingHeading({ severity, code }), paragraph(`${title}.`)],
    paragraph(detail),
    part('Likely cause', cause),
    part('Fix', fix),
    ...everyFix(rule).flatMap((each) => [
      part(each.runtime, each.text),
      each.code !== undefined && pastable(each.code),
    ]),
  );
}
