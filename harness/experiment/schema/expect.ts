import { z } from 'zod';
import { FINDING_CODES, METRIC_NAMES, type MetricName } from '../vocabulary.js';
import { refuse, section } from './shapes.js';
import { flag, number, oneOf } from './values.js';

const range = section({ min: number(0).optional(), max: number(0).optional() }).superRefine(({ min, max }, context) => {
  if (min === undefined && max === undefined) refuse(context, 'has no bound. Add min, max or both.');
  if (min !== undefined && max !== undefined && min > max) refuse(context, `min ${min} is over max ${max}. Swap them.`);
});

const figure = z.union([number(0), range]).optional();
const figures = Object.fromEntries(METRIC_NAMES.map((name) => [name, figure])) as Record<MetricName, typeof figure>;

const codes = z.array(oneOf(FINDING_CODES)).optional();
const findings = section({ present: codes, absent: codes }).superRefine(({ present, absent }, context) => {
  absent?.forEach((code, index) => {
    if (present?.includes(code)) refuse(context, `"${code}" is also listed as present. Keep one.`, 'absent', index);
  });
});

export const expect = section({ ...figures, gaveUp: flag.optional(), findings: findings.optional() });

export type Expectations = z.output<typeof expect>;
