import type { Played, PlayRequest } from '../playground/playground.js';

const LONGEST_PLAY_MS = 3000;

interface Question {
  readonly request: PlayRequest;
  readonly answer: (played: Played) => void;
}

/** Owns the worker. It plays one request at a time, and of those that come meanwhile only the last. */
export class Simulator {
  readonly #url: string;
  #worker: Worker;
  #isDisturbed = false;
  #next: Question | undefined;

  constructor(script: string) {
    this.#url = URL.createObjectURL(new Blob([script], { type: 'text/javascript' }));
    this.#worker = new Worker(this.#url);
  }

  ask(request: PlayRequest, answer: Question['answer']): void {
    this.#next = { request, answer };
    if (!this.#isDisturbed) this.#playNext();
  }

  #playNext(): void {
    const question = this.#next;
    [this.#next, this.#isDisturbed] = [undefined, question !== undefined];
    if (!question) return;
    const finish = (played: Played): void => {
      clearTimeout(timer);
      this.#playNext();
      question.answer(played);
    };
    const timer = setTimeout(() => {
      this.#worker.onmessage = null;
      this.#worker.terminate();
      this.#worker = new Worker(this.#url);
      finish({ state: 'too-long' });
    }, LONGEST_PLAY_MS);
    this.#worker.onmessage = ({ data }) => finish(data);
    this.#worker.onerror = ({ message }) => finish({ state: 'invalid', problems: [message] });
    this.#worker.postMessage(question.request);
  }
}
