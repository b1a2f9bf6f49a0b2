/** A read-only list whose items are made when they are asked for, so that a million requests are never a million objects. */
export class LazyList<Item> implements Iterable<Item> {
  readonly length: number;
  readonly #make: (index: number) => Item;

  constructor(length: number, make: (index: number) => Item) {
    this.length = length;
    this.#make = make;
  }

  static of<Item>(items: readonly Item[]): LazyList<Item> {
    return new LazyList(items.length, (index) => items[index] as Item);
  }

  get first(): Item | undefined {
    return this.length > 0 ? this.#make(0) : undefined;
  }

  at(index: number): Item {
    return this.#make(index);
  }

  *[Symbol.iterator](): Iterator<Item> {
    for (let index = 0; index < this.length; index++) yield this.#make(index);
  }

  map<Other>(convert: (item: Item, index: number) => Other): LazyList<Other> {
    return new LazyList(this.length, (index) => convert(this.#make(index), index));
  }

  filter<Kept extends Item>(keep: (item: Item) => item is Kept): LazyList<Kept>;
  filter(keep: (item: Item) => boolean): LazyList<Item>;
  filter(keep: (item: Item) => boolean): LazyList<Item> {
    return this.where((index) => keep(this.#make(index)));
  }

  /** Filters by position, and makes no item to do so. */
  where(keep: (index: number) => boolean): LazyList<Item> {
    // The system gives a zeroed array no memory until it is written to.
    const kept = new Uint32Array(this.length);
    let count = 0;
    for (let index = 0; index < this.length; index++) if (keep(index)) kept[count++] = index;
    return new LazyList(count, (index) => this.#make(kept[index] as number));
  }

  /** Splits the list into `count` lists in one pass. `partOf` gives the index of an item's list. */
  partition(count: number, partOf: (item: Item) => number): LazyList<Item>[] {
    const parts = Array.from({ length: count }, (): number[] => []);
    for (let index = 0; index < this.length; index++) parts[partOf(this.#make(index))]?.push(index);
    return parts.map((indexes) => new LazyList(indexes.length, (index) => this.#make(indexes[index] as number)));
  }

  find(matches: (item: Item) => boolean): Item | undefined {
    for (const item of this) if (matches(item)) return item;
    return undefined;
  }

  some(matches: (item: Item) => boolean): boolean {
    return this.find(matches) !== undefined;
  }

  take(count: number): Item[] {
    return Array.from({ length: Math.min(count, this.length) }, (_, index) => this.#make(index));
  }
}
