/** How programs say that their port is taken. */
export const BIND_ERROR = /EADDRINUSE|address (already )?in use|connection in use|port \d+ (is|was) (already )?in use/i;
