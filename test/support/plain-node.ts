// tap hooks every spawn to pass its loaders on, which would slow each worker's start several times over.
import processOnSpawn from 'process-on-spawn';

processOnSpawn.removeAllListeners();
delete process.env.NODE_OPTIONS;
