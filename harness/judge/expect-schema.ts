import * as z from 'zod';
import { addIssue, section } from '../core/config/objects.js';
import { flag, number, oneOf } from '../core/config/scalars.js';

const range = section({ min: number(0).optional(), max: number(0).optional() }).superRefine(({ min, max }, context) => {
  if (min === undefined && max === undefined) addIssue(context, 'has no bound. Add min, max or both.');
  if (min !== undefined && max !== undefined && min > max)
    addIssue(context, `min ${min} is over max ${max}. Swap them.`);
});

export const expectedValue = z.union([number(0), range]);

function findingsSchema(findingCodes: readonly string[]) {
  const codes = z.array(oneOf(findingCodes)).optional();
  return section({ present: codes, absent: codes, ignore: codes }).superRefine((lists, context) => {
    lists.absent?.forEach((code, index) => {
      const other = (['present', 'ignore'] as const).find((name) => lists[name]?.includes(code));
      if (other)
        addIssue(
          context,
          `"${code}" is also listed as ${other === 'ignore' ? 'ignored' : other}. Keep one.`,
          'absent',
          index,
        );
    });
  });
}

/** The keys of `expect`, for a kind with these metrics. */
export function expectKeys(metrics: object, findingCodes: readonly string[]) {
  const values = Object.keys(metrics).map((name) => [name, (name === 'gaveUp' ? flag : expectedValue).optional()]);
  return { ...(Object.fromEntries(values) as object), findings: findingsSchema(findingCodes).optional() };
}

export type ExpectedValue = boolean | z.output<typeof expectedValue>;

/** Each metric is a further key. */
export type Expectations = {
  readonly findings?: z.output<ReturnType<typeof findingsSchema>>;
  readonly sites?: Readonly<Record<string, Readonly<Record<string, ExpectedValue | undefined>>>>;
  readonly inspected?: Readonly<Record<string, ExpectedValue>>;
};
