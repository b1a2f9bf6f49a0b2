import { describeProblem, type Problem } from '../../core/primitives/bad-input.js';
import { sentence } from '../../core/primitives/format.js';
import { pathOfKey, startsWith } from '../../core/primitives/key-path.js';
import type { Language } from '../../core/primitives/label.js';
import { outcomeIcon } from '../../output/timeline/badges.js';
import { LOCALES } from '../../output/timeline/locales/index.js';
import type { Locale } from '../../output/timeline/locales/locale.js';
import { settingLabel } from '../../output/timeline/locales/setting-labels.js';
import { writeNumber, writeValue } from '../../output/timeline/locales/write.js';
import { type Markup, markup } from '../../output/timeline/markup.js';
import type { Played, PlayedFinding } from '../playground/playground.js';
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
  if (played.state === 'invalid') return refusalMarkup(played.problems, state);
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
${reason && markup`<div class="notice"><p>${words.untested}</p>${english(sentence(reason), language)}</div>`}${findings.map((finding) => findingMarkup(finding, locale))}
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

/** Names the controls of the settings that were refused. */
function refusalMarkup(problems: readonly Problem[], { experiment, language }: State): Markup {
  const words = WORDS[language];
  const labels = experiment.controls
    .filter((control) => problems.some(({ key }) => key && startsWith(pathOfKey(control.key), pathOfKey(key))))
    .map(({ key }) => settingLabel(key, language));
  return markup`<div class="notice" role="alert"><p>${words.invalid} ${labels.length > 0 && words.change(labels.join(', '))}</p>${english(problems.map(describeProblem).join(' '), language)}</div>`;
}

function findingMarkup({ code, severity, title, message, fix, hasUsualFix }: PlayedFinding, locale: Locale): Markup {
  const translated = locale.findings[code];
  const translatedFix = hasUsualFix && translated?.fix;
  return markup`<section class="finding ${severity}" data-code="${code}"><h3>${translated?.title ?? title}</h3>${translatedFix && markup`<p>${translatedFix}</p>`}${english(translatedFix ? message : `${message} ${fix}`, locale.tag)}</section>`;
}

/** What exitdrill says of one run exists only in English. A page in another language folds it away. */
function english(text: string, language: Language): Markup {
  const paragraph = markup`<p lang="en">${text}</p>`;
  return language === 'en'
    ? paragraph
    : markup`<details><summary>${WORDS[language].inEnglish}</summary>${paragraph}</details>`;
}
