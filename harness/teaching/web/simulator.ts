import type { Played, PlayRequest } from '../playground/playground.js';

/** The limits count from when the worker has started, which is slow on an old phone. */
const LONGEST_PLAY_MS = { usual: 3000, patient: 30_000 } as const;

export type Patience = keyof typeof LONGEST_PLAY_MS;

interface Question {
  readonly request: PlayRequest;
  readonly patience: Patience;
  readonly answer: (played: Played) => void;
}

/** Owns the worker. It plays one request at a time, and of those that come meanwhile only the last. */
export class Simulator {
  readonly #url: string;
  #worker: Worker | undefined;
  #hasStarted = false;
  #playing: Question | undefined;
  #next: Question | undefined;
  #timer: number | undefined;

  constructor(script: string) {
    this.#url = URL.createObjectURL(new Blob([script], { type: 'text/javascript' }));
  }

  ask(question: Question): void {
    this.#next = question;
    if (this.#playing?.patience === 'patient') this.#stop();
    this.#playNext();
  }

  #playNext(): void {
    if (this.#playing || !this.#next) return;
    this.#worker ??= this.#start();
    if (!this.#hasStarted) return;
    const { request, patience } = this.#next;
    [this.#playing, this.#next] = [this.#next, undefined];
    this.#timer = setTimeout(() => this.#fail({ state: 'out-of-time' }), LONGEST_PLAY_MS[patience]);
    this.#worker.postMessage(request);
  }

  #start(): Worker {
    const worker = new Worker(this.#url);
    worker.onerror = ({ message }) => this.#fail({ state: 'invalid', problems: [{ message }] });
    worker.onmessage = ({ data }: MessageEvent<Played | 'started'>) => {
      const question = this.#playing;
      clearTimeout(this.#timer);
      [this.#hasStarted, this.#playing] = [true, undefined];
      this.#playNext();
      if (data !== 'started') question?.answer(data);
    };
    return worker;
  }

  /** The failure of settings that have been left behind is not shown. */
  #fail(played: Played): void {
    const isLeftBehind = this.#playing && this.#next;
    const question = this.#playing ?? this.#next;
    this.#stop();
    if (isLeftBehind) this.#playNext();
    else question?.answer(played);
  }

  #stop(): void {
    clearTimeout(this.#timer);
    if (this.#worker) this.#worker.onmessage = null;
    this.#worker?.terminate();
    [this.#worker, this.#hasStarted, this.#playing] = [undefined, false, undefined];
  }
}
