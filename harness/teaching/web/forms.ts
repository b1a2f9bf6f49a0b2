import { mapDefined } from '../../core/primitives/amounts.js';
import { inLanguage, LANGUAGES, type Language } from '../../core/primitives/label.js';
import { LOCALES } from '../../output/timeline/locales/index.js';
import { settingLabel } from '../../output/timeline/locales/setting-labels.js';
import { writeChoice, writeSetting } from '../../output/timeline/locales/write.js';
import { type Markup, markup } from '../../output/timeline/markup.js';
import type { ControlValue, Playground } from '../playground/playground.js';
import { pairsMarkup } from './pairs.js';
import { chosenValues, type State } from './state.js';
import { WORDS } from './words.js';

/** The parts of the page that take input. */

export function headerMarkup({ experiments }: Playground, { experiment, language, predict }: State): Markup {
  const options = experiments.map(
    ({ name }) => markup`<option${name === experiment.name && markup` selected`}>${name}</option>`,
  );
  const title =
    experiments.length > 1
      ? markup`<select id="experiment" aria-label="${LOCALES[language].words.experiment}">${options}</select>`
      : markup`<h1>${experiment.name}</h1>`;
  const other = LANGUAGES.find((tag) => tag !== language) ?? language;
  return markup`${title}<label><input type="checkbox" id="predict"${predict && markup` checked`}>${WORDS[language].predictFirst}</label><button id="language" lang="${other}" value="${other}">${WORDS[other].language}</button>`;
}

/** The description is of the experiment's own settings, wherever the sliders are. */
export function aboutMarkup(state: State): Markup {
  const { experiment, language, unmet } = state;
  const words = WORDS[language];
  const used = new Map([
    ['experiment', experiment.name],
    ...chosenValues(state).map(([key, value]) => [key, valueText(value, language)] as const),
  ]);
  const notices = unmet.map(([key, asked]) => {
    const instead = mapDefined(used.get(key), words.usedInstead);
    return markup`<p class="notice" role="alert">${words.notOnPage(`${key}=${asked}`)} ${instead}</p>`;
  });
  return markup`${experiment.description && markup`<p class="description"><b>${words.startingPoint}:</b> ${inLanguage(experiment.description, language)}</p>`}${notices}`;
}

export function settingsMarkup({ experiment, chosen, language }: State): Markup {
  const controls = experiment.controls.map(({ key, form, values }, index) => {
    const input =
      form === 'slider'
        ? markup`<output aria-hidden="true"></output><input type="range" id="control-${index}" name="${key}" max="${values.length - 1}" value="${chosen[index]}">`
        : markup`<select id="control-${index}" name="${key}">${values.map((value, at) => markup`<option value="${at}"${at === chosen[index] && markup` selected`}>${valueText(value, language)}</option>`)}</select>`;
    return markup`<div class="control"><label for="control-${index}" title="${key}">${settingLabel(key, language)}</label>${input}</div>`;
  });
  const fixed = experiment.fixed.map(
    ({ key, values }) =>
      [
        settingLabel(key, language),
        values.map((value) => (key === 'year' ? value : writeSetting(value, LOCALES[language]))).join(' · '),
      ] as const,
  );
  return markup`<div class="controls">${controls}</div>${pairsMarkup(fixed)}`;
}

export function valueText({ text, value }: ControlValue, language: Language): string {
  if (value === null) return WORDS[language].notSet;
  return Array.isArray(value)
    ? value.map((item) => writeChoice(asItemText(item), LOCALES[language])).join(' · ')
    : writeChoice(text, LOCALES[language]);
}

const asItemText = (item: unknown): string => (typeof item === 'object' ? JSON.stringify(item) : String(item));

export function predictionMarkup({ experiment, language }: State): Markup {
  const { question, show } = WORDS[language];
  const { predicted } = experiment;
  return markup`<label for="guess">${question(predicted.label[language])}</label><input type="text" id="guess" ${predicted.metric !== 'gaveUp' && markup`inputmode="decimal" pattern=" *[0-9.,]+ *"`} required autocomplete="off"> <button>${show}</button>`;
}
