// tap hooks every spawn to pass its loaders on, which would slow each worker's start several times over.
import processOnSpawn from 'process-on-spawn';

processOnSpawn.removeAllListeners();
delete process.env.NODE_OPTIONS;
export const { NODE_EXTRA_CA_CERTS } = process.env;
// With this set, every Node spends 90 ms on its certificates before it runs anything.
delete process.env.NODE_EXTRA_CA_CERTS;
