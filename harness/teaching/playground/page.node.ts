import { bundled, headFor, jsonScript } from '../../output/html/embed.js';
import { styleSheet } from '../../output/text/style-sheet.js';
import { Markup, markup } from '../../output/timeline/markup.js';
import type { Playground } from './playground.js';

/** The playground as one HTML file. Its script draws everything, and starts the simulator as a worker. */
export function playgroundPage(playground: Playground, recipe?: object): string {
  const script = bundled('playground');
  return markup`<!doctype html>
<html lang="${playground.language}"><head>${headFor(script, 'worker-src blob:')}
<title>${playground.experiments.map(({ name }) => name).join(', ')} · exitdrill</title>
<style>${styleSheet('output/timeline/svg/timeline.css')}${styleSheet('teaching/playground/page.css')}</style></head>
<body><noscript>This page needs scripts.</noscript><header></header><div class="about"></div>
<main><form class="settings"></form><div><form class="prediction" hidden></form><section class="result"></section></div></main>
${jsonScript({ playground, recipe, simulator: bundled('simulator') })}
<script>${new Markup(script)}</script></body></html>
`.text;
}
