import type { Language } from '../../core/primitives/label.js';
import { part } from '../../output/web/dom.js';
import type { Played, Playground } from '../playground/playground.js';
import { aboutMarkup, headerMarkup, predictionMarkup, settingsMarkup, valueText } from './forms.js';
import { hashOf, readState } from './link.js';
import { resultMarkup } from './result.js';
import { type Patience, Simulator } from './simulator.js';
import { chosenValues, type State } from './state.js';

/** The playground's script. It keeps the address, the forms and the result in step. */

/** The picture's text is 11 units high, and is shown at about 0.9 rem. */
const PICTURE_UNITS_PER_REM = 12.5;
/** Browsers limit how often the address may change. */
const ADDRESS_DELAY_MS = 200;

const embedded: { playground: Playground; simulator: string } = JSON.parse(part(document, 'script').textContent ?? '');
const { playground } = embedded;
const simulator = new Simulator(embedded.simulator);
const header = part(document, 'header');
const about = part(document, '.about');
const settings = part(document, '.settings');
const prediction = part<HTMLFormElement>(document, '.prediction');
const result = part(document, '.result');

let state = readState(location.hash, playground);
let latest: { readonly played: Played; readonly of: State } | undefined;
let guess: string | undefined;
let addressTimer: number | undefined;

function drawForms(): void {
  const focused = document.activeElement?.id;
  document.documentElement.lang = state.language;
  header.innerHTML = headerMarkup(playground, state).text;
  settings.innerHTML = settingsMarkup(state).text;
  prediction.innerHTML = predictionMarkup(state).text;
  if (focused) document.getElementById(focused)?.focus();
}

function drawResult(): void {
  prediction.hidden = !state.predict || guess !== undefined;
  result.ariaBusy = String(latest?.of !== state);
  if (!prediction.hidden || latest?.of.experiment !== state.experiment) result.replaceChildren();
  else {
    const remPx = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
    const widthPx = Math.round((result.clientWidth / remPx) * PICTURE_UNITS_PER_REM);
    result.innerHTML = resultMarkup(latest.played, state, widthPx, latest.of === state ? guess : undefined).text;
  }
}

function simulate(asked: State, patience: Patience): void {
  const { name, settings } = asked.experiment;
  const values = Object.fromEntries(chosenValues(asked).map(([key, { value }]) => [key, value]));
  const answer = (played: Played): void => {
    latest = { played, of: asked };
    drawResult();
  };
  result.ariaBusy = 'true';
  simulator.ask({ request: { name, settings, values }, patience, answer });
}

function play(asked: State): void {
  [state, guess] = [asked, undefined];
  about.innerHTML = aboutMarkup(asked).text;
  const chosen = chosenValues(asked);
  for (const [index, [, value]] of chosen.entries()) {
    const input = part(settings, `#control-${index}`);
    if (!(input instanceof HTMLInputElement)) continue;
    input.ariaValueText = valueText(value, asked.language);
    input.previousElementSibling?.replaceChildren(input.ariaValueText);
  }
  simulate(asked, 'usual');
  prediction.reset();
  if (asked.predict || latest?.of.experiment !== asked.experiment) drawResult();
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, '', hashOf(asked)), ADDRESS_DELAY_MS);
}

function open(next: State): void {
  state = next;
  drawForms();
  play(next);
}

settings.addEventListener('input', () => {
  const inputs = settings.querySelectorAll<HTMLInputElement | HTMLSelectElement>('input, select');
  play({ ...state, chosen: [...inputs].map(({ value }) => Number(value)), unmet: [] });
});
settings.addEventListener('submit', (event) => event.preventDefault());
header.addEventListener('change', ({ target }) => {
  if (target instanceof HTMLInputElement) play({ ...state, predict: target.checked });
  if (!(target instanceof HTMLSelectElement)) return;
  const experiment = playground.experiments[target.selectedIndex] ?? state.experiment;
  open({ ...state, experiment, chosen: experiment.controls.map(({ initial }) => initial), unmet: [] });
});
header.addEventListener('click', ({ target }) => {
  if (target instanceof HTMLButtonElement) open({ ...state, language: target.value as Language });
});
prediction.addEventListener('submit', (event) => {
  event.preventDefault();
  guess = part<HTMLInputElement>(prediction, 'input').value;
  drawResult();
  result.querySelector<HTMLElement>('.guess')?.focus();
});
result.addEventListener('click', ({ target }) => {
  if (target instanceof HTMLButtonElement) simulate(state, 'patient');
});
addEventListener('hashchange', () => open(readState(location.hash, playground)));
addEventListener('resize', drawResult);

open(state);
