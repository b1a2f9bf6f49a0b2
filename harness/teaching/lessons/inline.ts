import { mapDefined } from '../../core/primitives/amounts.js';
import { BadInputError } from '../../core/primitives/bad-input.js';
import { withFullStop } from '../../core/primitives/format.js';
import { markdownText } from '../../output/text/markdown-text.js';
import type { Locale } from '../../output/timeline/locales/locale.js';
import { daggerOf } from './dagger.js';
import { FalseClaimError } from './false-claim.js';
import { figureText } from './figure-text.js';
import type { Figure } from './figures.js';
import type { MarkerOptions } from './marker-words.js';
import { suffixFits, withSuffix } from './turkish-suffix.js';

/** A figure in a sentence. `after` is the lesson's text from the end of the marker. */
export function inlineFigure(figure: Figure, options: MarkerOptions, locale: Locale, after: string): string {
  if (figure.kind === 'finding') return markdownText(findingText(figure, locale));
  const text = figureText(figure, options, locale);
  if (options.suffix !== undefined && locale.tag !== 'tr')
    throw new BadInputError('suffix= is for Turkish. Put <!-- exitdrill-locale tr --> in the file.');
  const typed = /^[*_]*['’](\p{Ll}+)/u.exec(after)?.[1];
  if (locale.tag === 'tr' && typed && (options.suffix !== undefined || !suffixFits(text, typed)))
    throw new FalseClaimError(
      `the suffix '${typed} does not follow ${text}`,
      'Move it into the marker, written as it follows 6: suffix=sını, for example.',
    );
  return markdownText(options.suffix === undefined ? text : withSuffix(text, options.suffix)) + daggerOf([figure]);
}

/** What a run's own message says is known only in English. Another locale gets the finding's title. */
function findingText({ code, found }: Extract<Figure, { kind: 'finding' }>, locale: Locale): string {
  if (!found) throw new FalseClaimError(`the simulation does not find ${code}`, 'Fix the experiment or the text.');
  return mapDefined(locale.findings[code]?.title, withFullStop) ?? found.message;
}
