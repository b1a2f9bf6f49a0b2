import { play } from '../playground/play.js';
import type { PlayRequest } from '../playground/playground.js';

/** The simulator and the judge, off the page's thread. */

addEventListener('message', ({ data }: MessageEvent<PlayRequest>) =>
  play(data).then((played) => postMessage(played), reportError),
);
postMessage('started');
