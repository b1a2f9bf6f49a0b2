import { setFlagsFromString } from 'node:v8';

/** For the commands that make or read runs. The library leaves its host's flags alone. */
export function tuneV8({ sim }: { readonly sim?: boolean }): void {
  // By default, V8 lets the heap grow to four times the live data.
  setFlagsFromString('--heap-growing-percent=100');
  // V8 compiles a request's path again as real load begins. Less inlining makes that quicker, and the first requests less late.
  if (!sim) setFlagsFromString('--max-inlined-bytecode-size-cumulative=100');
}
