/** The start of a response or an output, to be shown to the user. */

import { masker } from '../../core/config/secrets/mask.js';
import { isAccepted } from '../../core/history/status.js';
import type { ExchangeObserver } from '../../core/world/protocol.js';
import { recordNow } from '../../core/world/record-now.js';
import type { Masks, World } from '../../core/world/world.js';
import type { Route } from './route.js';

const SHOWN_LENGTH = 300;
/** Far more is read than is shown, so that masking sees whole secrets. */
const READ_LENGTH = 8192;
const MOST_REJECTIONS_READ = 20;

export class Excerpt {
  #text = '';

  readonly add = (piece: string): void => {
    if (this.#text.length < READ_LENGTH) this.#text += piece.slice(0, READ_LENGTH);
  };

  readonly addProblem = (problem: string): void => this.add(`(the body ${problem})`);

  /** Masked, and on one line. */
  shown(masks: Masks): string {
    const line = withoutSecretFields(masks.text(this.#text)).replace(/\s+/g, ' ').trim();
    return line.length > SHOWN_LENGTH ? `${line.slice(0, SHOWN_LENGTH)}…` : line;
  }
}

/** A response may hold a secret that the harness never knew of. */
const withoutSecretFields = masker([], 'data');

export type RejectionReaders = (route: Route) => ExchangeObserver['readerFor'];

/** Records the start of one response for each route and each status that is not accepted. */
export function rejectionReaders(world: Pick<World, 'clock' | 'journal' | 'masks'>): RejectionReaders {
  const read = new Set<string>();
  return (route) => (status) => {
    if (isAccepted(route, status)) return undefined;
    const key = `${route.name} ${status}`;
    if (read.has(key) || read.size >= MOST_REJECTIONS_READ) return undefined;
    const excerpt = new Excerpt();
    const end = (): void => {
      if (read.size < read.add(key).size)
        recordNow(world, 'rejection-read', { status, route: route.name, body: excerpt.shown(world.masks) });
    };
    return { text: excerpt.add, unreadable: excerpt.addProblem, end };
  };
}
