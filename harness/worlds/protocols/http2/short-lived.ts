/**
 * Values that come and go with each request, in the order of their keys. A Map that changes so often keeps its old
 * entries alive until a full garbage collection, which took a fifth of the time of fast load.
 */
export class ShortLived<Value> {
  size = 0;
  readonly #values: Record<number, Value> = Object.create(null);

  get(key: number): Value | undefined {
    return this.#values[key];
  }

  /** For a key that is not in use. */
  set(key: number, value: Value): void {
    this.#values[key] = value;
    this.size++;
  }

  /** False if the key was not in use. */
  delete(key: number): boolean {
    if (this.#values[key] === undefined) return false;
    delete this.#values[key];
    this.size--;
    return true;
  }

  keys(): number[] {
    return Object.keys(this.#values).map(Number);
  }

  values(): Value[] {
    return Object.values(this.#values);
  }
}
