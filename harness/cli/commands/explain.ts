import { BadInputError } from '../../core/primitives/bad-input.js';
import type { Signal } from '../../core/primitives/signals.js';
import { suggest } from '../../core/primitives/suggest.js';
import type { PlatformFix } from '../../judge/rule.js';
import { FINDING_CODES, RULES } from '../../kinds/experiment/names.js';
import { everyFix, optionNameOf } from '../../kinds/http/platform-fixes.js';
import { explainFix, explainRule, findingHeading } from '../../output/terminal/findings.js';
import { paragraph } from '../../output/terminal/style.js';
import { EXIT } from '../exit-codes.js';
import { print } from '../output.js';

interface Options {
  readonly for?: string;
  readonly signal: Signal;
}

export function main(typed: string | undefined, options: Options): number {
  if (typed === undefined) {
    if (options.for !== undefined)
      throw new BadInputError('--for needs a finding, as in `exitdrill explain in-flight-lost --for go`.');
    for (const code of FINDING_CODES)
      print(`${findingHeading({ ...RULES[code], code })}\n${paragraph(`${RULES[code].title}.`)}`);
    return EXIT.pass;
  }
  const code = FINDING_CODES.find((known) => known === typed.toLowerCase());
  if (!code)
    throw new BadInputError(
      `There is no finding "${typed}". ${suggest(typed, FINDING_CODES, '`exitdrill explain` lists them.')}`,
    );
  const fixes = everyFix({ ...RULES[code], code }, options.signal);
  print(options.for === undefined ? explainRule(code, RULES[code], fixes) : explainFix(fixNamed(options.for, fixes)));
  return EXIT.pass;
}

function fixNamed(typed: string, fixes: readonly PlatformFix[]): PlatformFix {
  const names = fixes.map(({ runtime }) => optionNameOf(runtime));
  const fix = fixes[names.indexOf(optionNameOf(typed).replace(/^(express|fastify|koa)$/, 'node'))];
  if (fix) return fix;
  const others = names.length > 0 ? `It has one for ${names.join(', ')}.` : 'Leave out --for.';
  throw new BadInputError(`--for: this finding has no fix of its own for "${typed}". ${others}`);
}
