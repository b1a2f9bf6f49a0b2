import * as z from 'zod';
import { addIssue, section } from '../config/objects.js';
import { flag, number, oneOf } from '../config/scalars.js';
import { FINDING_CODES } from '../experiment/finding-codes.js';
import type { MetricName } from '../experiment/names.js';

const range = section({ min: number(0).optional(), max: number(0).optional() }).superRefine(({ min, max }, context) => {
  if (min === undefined && max === undefined) addIssue(context, 'has no bound. Add min, max or both.');
  if (min !== undefined && max !== undefined && min > max)
    addIssue(context, `min ${min} is over max ${max}. Swap them.`);
});

export const expectedValue = z.union([number(0), range]);

const codes = z.array(oneOf(FINDING_CODES)).optional();
const findings = section({ present: codes, absent: codes }).superRefine(({ present, absent }, context) => {
  absent?.forEach((code, index) => {
    if (present?.includes(code)) addIssue(context, `"${code}" is also listed as present. Keep one.`, 'absent', index);
  });
});

/** The keys of `expect`, for a kind with these metrics. */
export function expectKeys<Name extends MetricName>(metrics: readonly Name[]) {
  const figures = metrics.map((name) => [name, (name === 'gaveUp' ? flag : expectedValue).optional()]);
  return {
    ...(Object.fromEntries(figures) as Record<Name, z.ZodOptional<z.ZodType<ExpectedValue>>>),
    findings: findings.optional(),
  };
}

export type ExpectedValue = boolean | z.output<typeof expectedValue>;

export type Expectations = Partial<Record<MetricName, ExpectedValue>> & {
  readonly findings?: z.output<typeof findings>;
  readonly sites?: Readonly<Record<string, Readonly<Record<string, ExpectedValue | undefined>>>>;
  readonly inspected?: Readonly<Record<string, ExpectedValue>>;
};
