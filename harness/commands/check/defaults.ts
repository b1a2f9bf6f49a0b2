/** The command and the library share these. `ready` and `routingLag` are for when the option is given with no value. */
export const CHECK_DEFAULTS = { path: '/', method: 'GET', ready: '/health', routingLag: '500ms' } as const;
