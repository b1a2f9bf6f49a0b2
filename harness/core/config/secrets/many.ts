import { MASK } from './mask.js';
import { LEAST_SECRET_LENGTH } from './names.js';

const WORD = new RegExp(`[\\w-]{${LEAST_SECRET_LENGTH},}`, 'g');
/** Bounds the memory of a long run. A token is seldom logged once so many newer ones exist. */
const MOST_WORDS = 200_000;

/** Secrets that come by the thousand, such as a token for each flow. They are looked up word by word, and not searched for. */
export class ManySecrets {
  #latest = new Set<string>();
  #earlier = new Set<string>();

  add(secret: string): void {
    if (this.#latest.size >= MOST_WORDS / 2) [this.#earlier, this.#latest] = [this.#latest, new Set()];
    for (const word of secret.match(WORD) ?? []) this.#latest.add(word);
  }

  mask(text: string): string {
    if (this.#latest.size + this.#earlier.size === 0) return text;
    return text.replace(WORD, (word) => (this.#latest.has(word) || this.#earlier.has(word) ? MASK : word));
  }
}
