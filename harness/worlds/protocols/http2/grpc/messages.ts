/** A flag for compression, and the length. */
export const PREFIX_BYTES = 5;

type OnMessage = (message: Buffer, isCompressed: boolean) => void;

/** Splits the body of a call into its messages. Without `onMessage` it only counts them, and holds none. */
export class MessageSplitter {
  whole = 0;
  readonly #onMessage: OnMessage | undefined;
  readonly #prefix = Buffer.alloc(PREFIX_BYTES);
  #prefixBytes = 0;
  #bytesLeft = 0;
  #parts: Buffer[] = [];

  constructor(onMessage?: OnMessage) {
    this.#onMessage = onMessage;
  }

  get isInMessage(): boolean {
    return this.#prefixBytes > 0;
  }

  readonly add = (bytes: Buffer): void => {
    for (let at = 0; at < bytes.length; ) {
      if (this.#prefixBytes < PREFIX_BYTES) {
        const copied = bytes.copy(this.#prefix, this.#prefixBytes, at);
        this.#prefixBytes += copied;
        at += copied;
        if (this.#prefixBytes < PREFIX_BYTES) return;
        this.#bytesLeft = this.#prefix.readUInt32BE(1);
      }
      const part = bytes.subarray(at, at + this.#bytesLeft);
      if (this.#onMessage) this.#parts.push(part);
      this.#bytesLeft -= part.length;
      at += part.length;
      if (this.#bytesLeft > 0) return;
      this.whole++;
      this.#onMessage?.(Buffer.concat(this.#parts), this.#prefix[0] === 1);
      [this.#parts, this.#prefixBytes] = [[], 0];
    }
  };
}
