const REPLAY = new URL('replay.mjs', import.meta.url).href;

/** Puts replay.mjs in the place of the module that opens the worlds. */
export async function resolve(specifier, context, next) {
  const resolved = await next(specifier, context);
  const isWorlds = resolved.url.endsWith('/commands/run/worlds.js') && context.parentURL !== REPLAY;
  return isWorlds ? { ...resolved, url: REPLAY } : resolved;
}
