import { sentence } from '../../core/primitives/format.js';
import { outcomeIcon } from '../../output/timeline/badges.js';
import { LOCALES } from '../../output/timeline/locales/index.js';
import type { Locale } from '../../output/timeline/locales/locale.js';
import { writeNumber, writeValue } from '../../output/timeline/locales/write.js';
import { type Markup, markup } from '../../output/timeline/markup.js';
import type { Played } from '../playground/playground.js';
import { timelinePicture } from '../playground/timeline-picture.js';
import { pairsMarkup } from './pairs.js';
import type { State } from './state.js';
import { WORDS } from './words.js';

type Run = Extract<Played, { state: 'played' }>;

/** `widthPx` is in the picture's own units, which the page scales up with its text. */
export function resultMarkup(played: Played, state: State, widthPx: number, guess?: string): Markup {
  const { experiment, language } = state;
  const [locale, words] = [LOCALES[language], WORDS[language]];
  if (played.state === 'too-long') return markup`<p class="notice" role="alert">${words.tooLong}</p>`;
  if (played.state === 'out-of-time')
    return markup`<p class="notice" role="alert">${words.outOfTime} <button>${words.allowMoreTime}</button></p>`;
  if (played.state === 'invalid')
    return markup`<p class="notice" role="alert">${words.invalid} <span lang="en">${played.problems.join(' ')}</span></p>`;
  const { outcomes, metrics, findings, timeline, reason, source } = played;
  const counts = outcomes.map(
    ({ outcome, look, count }) =>
      markup`<p class="count ${count > 0 && look}" data-outcome="${outcome}"><b>${writeNumber(count, locale)}</b>${outcomeIcon(look)}${metrics[outcome]?.label[language]}</p>`,
  );
  const { metric: predicted, label } = experiment.predicted;
  const predictedCount =
    !outcomes.some(({ outcome }) => outcome === predicted) &&
    markup`<p class="count predicted"><b>${metricText(played, predicted, locale)}</b>${label[language]}</p>`;
  const toMs = Math.max(timeline.endMs, experiment.axisMs);
  const { body, heightPx } = timelinePicture(timeline, { toMs, widthPx, locale });
  const shown = experiment.metrics.map(
    (name) => [metrics[name]?.label[language] ?? name, metricText(played, name, locale)] as const,
  );
  return markup`${guess !== undefined && guessMarkup(guess, played, state)}<div class="counts" role="status">${counts}${predictedCount}</div>${source === 'model' && pairsMarkup(shown)}
<div class="canvas"><svg class="picture" role="img" aria-label="${locale.words.timeline}" viewBox="0 0 ${widthPx} ${heightPx}">${body}</svg></div>
${reason && markup`<p class="notice">${words.untested} ${language === 'en' && sentence(reason)}</p>`}${findings.map((finding) => findingMarkup(finding, locale))}
${source !== 'model' && pairsMarkup(shown)}<p class="source">${locale.worlds[source]}</p>`;
}

function metricText({ metrics }: Run, name: string, locale: Locale): string {
  return writeValue(metrics[name]?.value ?? null, locale, metrics[name]?.digits);
}

function guessMarkup(guess: string, played: Run, { experiment: { predicted }, language }: State): Markup {
  const [locale, words] = [LOCALES[language], WORDS[language]];
  const [typed, actual] = [guess.trim().toLocaleLowerCase(language), metricText(played, predicted.metric, locale)];
  const isRight = typed === actual || numberOf(typed, locale) === played.metrics[predicted.metric]?.value;
  return markup`<p class="guess ${isRight ? 'right' : 'wrong'}" tabindex="-1">${isRight ? '✓' : '✕'} ${predicted.label[language]} · ${words.youSaid}: <b>${guess}</b>. ${words.result}: <b>${actual}</b>.</p>`;
}

/** Either decimal sign will do, except where the language's other sign groups thousands: "1,000" is not 1 in English. */
function numberOf(typed: string, locale: Locale): number {
  const separator = writeNumber(10_000, locale).charAt(2);
  return Number(typed.replace(new RegExp(`[${separator}](?=\\d{3}\\b)`, 'g'), '').replace(',', '.'));
}

/** What a run's own message says is known only in English. */
function findingMarkup(
  { code, severity, title, message, fix }: Run['findings'][number],
  { tag, findingTitles }: Locale,
): Markup {
  return markup`<section class="finding ${severity}" data-code="${code}"><h3>${findingTitles[code] ?? title}</h3><p>${tag === 'en' ? `${message} ${fix}` : code}</p></section>`;
}
