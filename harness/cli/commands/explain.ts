import { BadInputError } from '../../core/primitives/bad-input.js';
import { suggest } from '../../core/primitives/suggest.js';
import { FINDING_CODES, RULES } from '../../kinds/experiment/names.js';
import { explainRule, findingHeading } from '../../output/terminal/findings.js';
import { paragraph } from '../../output/terminal/style.js';
import { EXIT } from '../exit-codes.js';
import { print } from '../output.js';

export function main(typed: string | undefined): number {
  if (typed === undefined) {
    for (const code of FINDING_CODES)
      print(`${findingHeading({ ...RULES[code], code })}\n${paragraph(`${RULES[code].title}.`)}`);
    return EXIT.pass;
  }
  const code = FINDING_CODES.find((known) => known === typed.toLowerCase());
  if (!code)
    throw new BadInputError(
      `There is no finding "${typed}". ${suggest(typed, FINDING_CODES, '`exitdrill explain` lists them.')}`,
    );
  print(explainRule(code, RULES[code]));
  return EXIT.pass;
}
