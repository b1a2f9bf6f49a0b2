/** The names that the kinds define, gathered into closed unions. */

import type { MetricsAndRules } from '../../judge/judged-experiment.js';
import type { Metrics } from '../../judge/metric.js';
import type { Explanation, Finding } from '../../judge/rule.js';
import { KINDS } from '../index.js';
import type { Kind } from '../kind.js';

type Kinds = typeof KINDS;

export type KindName = keyof Kinds;
export type MetricName = { [Name in KindName]: keyof Kinds[Name]['metrics'] }[KindName];
export type FindingCode = { [Name in KindName]: keyof Kinds[Name]['rules'] }[KindName];
export type KnownMetrics = Metrics<MetricName>;
export type KnownFinding = Finding<FindingCode>;

/** Loosely typed, since a kind is only ever given the settings and plans of its own experiments. */
export type AnyKind = Kind<object, object>;

/** A result whose file could not be read has no kind. */
export const kindNamed = (name: KindName = 'http'): AnyKind => KINDS[name];

export const isModel = (name: KindName | undefined): boolean => !kindNamed(name).needs;

export const KIND_NAMES = Object.keys(KINDS) as KindName[];
export const METRICS: MetricsAndRules['metrics'] = Object.assign({}, ...KIND_NAMES.map((name) => KINDS[name].metrics));
export const RULES: Readonly<Record<FindingCode, Explanation>> = Object.assign(
  {},
  ...KIND_NAMES.map((name) => KINDS[name].rules),
);
export const FINDING_CODES = Object.keys(RULES) as FindingCode[];
