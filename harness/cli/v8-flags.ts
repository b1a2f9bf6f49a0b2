import { setFlagsFromString } from 'node:v8';

/** For the commands that make or read runs. The library leaves its host's flags alone. */
export function tuneV8({ sim }: { readonly sim?: boolean }): void {
  // By default, V8 lets the heap grow to four times the live data.
  setFlagsFromString('--heap-growing-percent=100');
  if (sim) return;
  // V8 compiles a request's path again as real load begins. Less inlining makes that quicker, and the first requests less late.
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=100');
  // After one backlog, V8 would take a request's objects for long-lived, and each collection would take four times as long.
  setFlagsFromString('--no-allocation-site-pretenuring');
}
