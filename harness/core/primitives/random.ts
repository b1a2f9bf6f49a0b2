/** Draws from 0 up to 1. The generator is the 32-bit LCG that the published figures were made with, so it must not change. */
export function seededRandom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
}

/** Shuffles each block of `within` items, with one random draw for each item. */
export function shuffled<Item>(items: readonly Item[], within: number, draw: () => number): Item[] {
  const positions = Float64Array.from(items, (_, index) => Math.floor(index / within) + draw());
  const order = Uint32Array.from(items.keys()).sort((a, b) => (positions[a] as number) - (positions[b] as number));
  return Array.from(order, (index) => items[index] as Item);
}
