worker: { command: [no-such-server], requires: { no-such-server: no-such-package } }
load: { burst: 1 }
