import type { WorldName } from '../history/events.js';
import type { KeyPath } from '../primitives/key-path.js';
import type { Assessment } from './assessment.js';
import type { JudgedExperiment } from './checks.js';
import { bySeverity } from './diagnose.js';
import type { Expectations, ExpectedValue } from './expect-schema.js';
import { INSPECTED, type MetricValue, metricInfo, OF_SITES } from './metric.js';
import type { Finding } from './rule.js';

/** An expectation that did not hold. */
export interface FailedExpectation {
  /** The expectation's key in the experiment, such as `expect.dropped`. */
  readonly key: string;
  readonly line?: number;
  readonly message: string;
  /** The finding that should have been absent. */
  readonly found?: string;
  /** For a number: the metric, and the limit that it passed. */
  readonly metric?: string;
  readonly limit?: number;
}

export function failedExpectations(
  experiment: JudgedExperiment,
  world: WorldName,
  { metrics, findings, impliedExpectations = [] }: Pick<Assessment, 'metrics' | 'findings' | 'impliedExpectations'>,
  /** The metrics and findings that this run cannot speak to. */
  unjudged: readonly string[] = [],
): FailedExpectation[] {
  const isJudged = (name: string): boolean => !unjudged.includes(name);
  const codesOf = ({ code, inPlaceOf = [] }: Finding): string[] => [code, ...inPlaceOf];
  const found = findings.flatMap(codesOf);
  const forbiddable = findings
    .filter((finding) => bySeverity(finding, experiment.definition.rules[finding.code] ?? finding) <= 0)
    .flatMap(codesOf);
  const check = (under: KeyPath, expected: Expectations = {}): FailedExpectation[] => {
    const failure = (path: KeyPath, message: string): FailedExpectation => ({
      key: [...under, ...path].join('.'),
      line: experiment.placeOf([...under, ...path]).line,
      message,
    });
    const { findings: { present = [], absent = [] } = {}, inspected = {}, sites = {}, ...named } = expected;
    const prefixed = (prefix: string, given: Readonly<Record<string, ExpectedValue | undefined>>) =>
      Object.entries(given).map(([name, wanted]) => [prefix + name, wanted] as const);
    const values = [
      ...prefixed('', named),
      ...prefixed(INSPECTED, inspected),
      ...Object.entries(sites).flatMap(([site, ofSite]) => prefixed(`${OF_SITES}${site}.`, ofSite)),
    ];
    return [
      ...values.flatMap(([name, wanted]) => {
        if (wanted === undefined || !isJudged(name) || meets(metrics[name] ?? null, wanted)) return [];
        const message = `${name} was ${metrics[name] ?? 'not measured'}, expected ${describeExpected(wanted)}`;
        return {
          ...failure(name.split('.'), message),
          metric: name,
          limit: limitPassed(Number(metrics[name]), wanted),
        };
      }),
      ...present
        .filter((code) => isJudged(code) && !found.includes(code))
        .map((code) => failure(['findings', 'present'], `${code} was expected, and not found`)),
      ...absent
        .filter((code) => forbiddable.includes(code))
        .map((code) => ({
          ...failure(['findings', 'absent'], `${code} was found, and should be absent`),
          found: code,
        })),
    ];
  };
  const { settings } = experiment;
  const ofSimulation = world === 'simulated' ? settings.sim?.expect : undefined;
  const implied = impliedExpectations.flatMap(({ metric, value, unless }) =>
    settings.expect?.findings?.present?.includes(unless) ? [] : [[metric, value]],
  );
  return [
    ...check(['expect'], { ...Object.fromEntries(implied), ...settings.expect }),
    ...check(['sim', 'expect'], ofSimulation),
  ];
}

function meets(value: MetricValue, wanted: ExpectedValue): boolean {
  if (typeof wanted !== 'object') return value === wanted;
  return typeof value === 'number' && value >= (wanted.min ?? -Infinity) && value <= (wanted.max ?? Infinity);
}

function limitPassed(value: number, wanted: ExpectedValue): number | undefined {
  if (typeof wanted !== 'object') return Number(wanted);
  return value > (wanted.max ?? Infinity) ? wanted.max : wanted.min;
}

function describeExpected(wanted: ExpectedValue): string {
  if (typeof wanted !== 'object') return String(wanted);
  if (wanted.min === undefined) return `at most ${wanted.max}`;
  return wanted.max === undefined ? `at least ${wanted.min}` : `${wanted.min} to ${wanted.max}`;
}

/** Whether the experiment requires a finding, or requires a count that is best at zero to be above zero. */
export function expectsFailure({ settings, definition }: JudgedExperiment, world: WorldName): boolean {
  const sections = [settings.expect, world === 'simulated' ? settings.sim?.expect : undefined];
  return sections.some(({ findings, sites: _, inspected: __, ...named } = {}) => {
    const requiresLoss = Object.entries<ExpectedValue | undefined>(named).some(([name, expected]) => {
      const { better, varies } = metricInfo(name, definition.metrics);
      return better === 'lower' && !varies && Number(typeof expected === 'object' ? expected.min : expected) > 0;
    });
    return requiresLoss || Boolean(findings?.present?.length);
  });
}
