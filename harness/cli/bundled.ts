/** Runs the command's bundle with the bytecode that the build has stored, since compiling it takes longer than most commands. */
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { Script } from 'node:vm';

export const codeCacheOf = (bundle: URL): URL => new URL(`${bundle}.cache`);

/** The bundle is one function expression. Another version of Node ignores the cache, and compiles as usual. */
export function runBundled(bundle: URL): Script {
  const cache = codeCacheOf(bundle);
  const filename = fileURLToPath(bundle);
  const script = new Script(readFileSync(bundle, 'latin1'), {
    filename,
    cachedData: existsSync(cache) ? readFileSync(cache) : undefined,
  });
  script.runInThisContext()(createRequire(bundle), bundle.href, filename);
  return script;
}
