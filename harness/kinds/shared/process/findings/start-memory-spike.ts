import type { ProcessRule } from '../evidence.js';
import { formatMiB } from '../memory/format-mib.js';
import { startPeak } from '../memory/start-spike.js';

export const startMemorySpike: ProcessRule = {
  severity: 'warning',
  title: 'The worker needs far more memory to start than to run',
  cause: 'The start reads a whole file or table at once, or runs a compiler or a migration.',
  fix: 'Read data in pieces, and move builds and migrations out of the start. Or set the memory limit above the peak.',
  detail:
    "Found when the kernel's peak during the start is at least twice what the worker uses afterwards, and 100 MiB more. " +
    'A limit that is sized from a running worker then kills every start.',
  fixIn: {
    Node: 'Use createReadStream or a cursor in place of readFileSync and JSON.parse. Compile TypeScript when you build.',
    Python: 'Iterate over the file or a server-side cursor, in place of read(), json.load() or fetchall().',
    Go: 'Decode from the reader, in place of os.ReadFile or io.ReadAll. Start a built binary, not `go run`.',
  },
  timingIndependent: true,
  detect({ history }) {
    const start = startPeak(history);
    if (!start?.isSpike) return undefined;
    const [peak, later] = [formatMiB(start.peakMiB), formatMiB(start.laterMiB)];
    return `The worker used ${peak} for a moment as it started, and ${later} afterwards. Under a limit below ${peak}, it may never start.`;
  },
};
