import { pluralise } from '../../../core/primitives/format.js';
import type { ProcessRule } from '../../shared/process/evidence.js';

export const silentEviction: ProcessRule = {
  severity: 'warning',
  title: 'The soft memory limit was crossed, and records were thrown away unnoticed',
  cause: 'The worker stays under its soft limit by evicting records, which must then be read again.',
  fix: 'Count evictions in your metrics, and size the soft limit for the working set.',
  detail: 'Neither an error rate nor the reported peak shows this. Only the fixture worker reports evictions.',

  detect({ metrics, losses }) {
    if (!metrics.evicted) return undefined;
    const evicted = `the worker crossed its soft limit and evicted ${pluralise(Number(metrics.evicted), 'record')}.`;
    return losses.all.length === 0 ? `No request failed, yet ${evicted}` : `Beside the lost requests, ${evicted}`;
  },
};
