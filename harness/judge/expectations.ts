import type { WorldName } from '../core/history/events.js';
import type { KeyPath } from '../core/primitives/key-path.js';
import { bySeverity } from './diagnose.js';
import type { Expectations, ExpectedValue } from './expect-schema.js';
import type { JudgedExperiment } from './judged-experiment.js';
import { INSPECTED, type Metrics, type MetricValue, metricInfo, OF_SITES } from './metric.js';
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
  { metrics, findings }: { readonly metrics: Metrics; readonly findings: readonly Finding[] },
  /** The metrics and findings that this run cannot speak to. */
  unjudged: readonly string[] = [],
): FailedExpectation[] {
  const isJudged = (name: string): boolean => !unjudged.includes(name);
  const found = findings.map(({ code }) => code);
  const forbiddable = findings
    .filter((finding) => bySeverity(finding, experiment.definition.rules[finding.code] ?? finding) <= 0)
    .map(({ code }) => code);
  const check = (under: KeyPath, expected: Expectations): FailedExpectation[] => {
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
    const forbidden = absent.filter((code) => forbiddable.includes(code));
    const symptoms = findings.flatMap(({ code, symptoms = [] }) => (forbidden.includes(code) ? symptoms : []));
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
      ...forbidden
        .filter((code) => !symptoms.includes(code))
        .map((code) => ({
          ...failure(['findings', 'absent'], `${code} was found, and should be absent`),
          found: code,
        })),
    ];
  };
  const { present = [], ignore = [] } = experiment.settings.expect?.findings ?? {};
  const implied = Object.entries(experiment.definition.metrics).flatMap(([metric, { zeroUnless }]) =>
    zeroUnless && metrics[metric] && ![...present, ...ignore].includes(zeroUnless) ? [[metric, 0]] : [],
  );
  return expectSections(experiment, world).flatMap(({ path, expected }, index) =>
    check(path, index === 0 ? { ...Object.fromEntries(implied), ...expected } : expected),
  );
}

/** `expect`, and then `sim.expect` where that holds. */
export function expectSections(
  { settings }: JudgedExperiment,
  world: WorldName,
): { path: KeyPath; expected: Expectations }[] {
  const ofSimulation = world === 'simulated' ? [{ path: ['sim', 'expect'], expected: settings.sim?.expect ?? {} }] : [];
  return [{ path: ['expect'], expected: settings.expect ?? {} }, ...ofSimulation];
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
export function expectsFailure(experiment: JudgedExperiment, world: WorldName): boolean {
  return expectSections(experiment, world).some(({ expected: { findings, sites: _, inspected: __, ...named } }) => {
    const requiresLoss = Object.entries<ExpectedValue | undefined>(named).some(([name, expected]) => {
      const { better, varies } = metricInfo(name, experiment.definition.metrics);
      return better === 'lower' && !varies && Number(typeof expected === 'object' ? expected.min : expected) > 0;
    });
    return requiresLoss || Boolean(findings?.present?.length);
  });
}
