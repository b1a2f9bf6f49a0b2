/** The `sites` key. Both models share it, so that one included file can serve both. */
import * as z from 'zod';
import { LIMITS } from '../../../core/config/limits.js';
import { addIssue, section } from '../../../core/config/objects.js';
import { duration, integer, positiveDuration, scalar, textLike } from '../../../core/config/scalars.js';
import { ms } from '../../../core/primitives/amounts.js';
import { suggest } from '../../../core/primitives/suggest.js';
import { expectedValue } from '../../../judge/expect-schema.js';

export const name = textLike(
  /^\p{L}[\p{L}\p{N} _-]{0,39}$/u,
  'a name of up to 40 letters, digits and hyphens, with a letter first',
);

export const zone = scalar<string>('a time zone, such as Europe/Berlin', { type: 'string' }, (written) => {
  try {
    Intl.DateTimeFormat('en', { timeZone: written });
    return { value: written };
  } catch {
    const fix = suggest(
      written.replaceAll(' ', '_'),
      Intl.supportedValuesOf('timeZone'),
      'Write its IANA name, such as Europe/Berlin.',
    );
    return { problem: `"${written}" is not a time zone. ${fix}` };
  }
});

/** Date.parse would take 02-30 for a day in March, and a time with no zone for one on this machine. */
export const instant = scalar<string>(
  'a date or a UTC time, such as 2026-03-29 or 2026-03-29T01:30Z',
  { type: 'string' },
  (written) => {
    const [, date, clock = '00:00'] =
      /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(?::00)? ?(?:Z|UTC)?)?$/.exec(written.trim()) ?? [];
    const value = `${date}T${clock}Z`;
    if (new Date(value).toJSON()?.startsWith(`${date}T${clock}`)) return { value };
    return {
      problem: `"${written}" does not fit. Write a date or a UTC time, such as 2026-03-29 or 2026-03-29T01:30Z.`,
    };
  },
);

const site = section({
  messages: integer(0, LIMITS.messages).optional().describe('How many it sends each night.'),
  latency: z
    .union([duration, z.record(name, duration)])
    .optional()
    .describe('One way: to the one place that there is, or to each by name.'),
  zone: zone.optional(),
  offset: textLike(/^[+-]?(0?\d|1[0-4])(:[0-5]\d)?$/, 'the hours ahead of UTC, such as +2 or -03:30').optional(),
  shift: section({ by: positiveDuration.prefault('1h'), from: instant, days: integer(1, 366) })
    .optional()
    .describe('A stretch in which the offset is greater.'),
}).superRefine((value, context) => {
  for (const key of ['offset', 'shift'] as const) {
    if (value.zone !== undefined && value[key] !== undefined)
      addIssue(context, 'cannot stand beside zone, which has its own. Keep one.', key);
  }
});
export type SiteSettings = z.output<typeof site>;

export const sites = z.record(name, site).superRefine((all, context) => {
  const count = Object.keys(all).length;
  if (count === 0 || count > LIMITS.sites)
    addIssue(context, `has ${count} sites. List 1 to ${LIMITS.sites}, each as "name: { … }".`);
});

/** `expect.sites`, for a model with these metrics for each. */
export function expectOfSites(metrics: readonly string[]) {
  return z
    .record(name, section(Object.fromEntries(metrics.map((metric) => [metric, expectedValue.optional()]))))
    .optional();
}

export function oneWayMs({ latency = '0' }: SiteSettings, place: string | undefined): number {
  return ms(typeof latency === 'string' ? latency : (latency[place ?? ''] ?? '0'));
}

/** Where sites give latencies to several places, the key at `path` must choose one that they all have. */
export function checkPlace(
  all: Readonly<Record<string, SiteSettings>>,
  place: string | undefined,
  context: z.RefinementCtx,
  ...path: string[]
): void {
  const [siteName, { latency = {} } = {}] =
    Object.entries(all).find(([, each]) => typeof each.latency === 'object' && !each.latency[place ?? '']) ?? [];
  if (siteName === undefined) return;
  const cause =
    place === undefined
      ? `is missing, and the site ${siteName} has several latencies`
      : `the site ${siteName} has no latency to "${place}"`;
  addIssue(context, `${cause}. ${suggest(place ?? '', Object.keys(latency))}`, ...path);
}
