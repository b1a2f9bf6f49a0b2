/** The command and the library share these. `routingLag` is for when that drill is asked for with no duration. */
export const CHECK_DEFAULTS = { path: '/', method: 'GET', routingLag: '500ms' } as const;
