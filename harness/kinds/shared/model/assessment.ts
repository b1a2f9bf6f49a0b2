import type { Assessment, SiteRow } from '../../../judge/assessment.js';
import { OF_SITES } from '../../../judge/metric.js';

/** A model's assessment: never disturbed, and with no faults to go untested. Each site's numbers become metrics. */
export function modelAssessment(
  parts: Pick<Assessment, 'summary' | 'metrics' | 'findings' | 'lossRecords' | 'notices'> & {
    readonly sites: readonly SiteRow[];
  },
): Assessment {
  const ofSites = parts.sites.flatMap(({ site, ...row }) =>
    Object.entries(row).flatMap(([name, value]) =>
      typeof value === 'number' ? [[`${OF_SITES}${site}.${name}`, value]] : [],
    ),
  );
  return {
    ...parts,
    metrics: { ...parts.metrics, ...Object.fromEntries(ofSites) },
    causes: {},
    losses: [],
    objections: [],
    disturbance: { state: 'calm', waitMs: 0, stealMs: 0, lagMs: 0 },
  };
}
