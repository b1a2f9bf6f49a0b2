/** JUnit XML, within what both Ant's schema and Jenkins's allow. */

import { group } from 'd3-array';
import { sum } from '../../core/primitives/statistics.js';
import type { Verdict } from '../../judge/verdict.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import { exitLines } from '../text/exits.js';
import { notTriedBy, remarksOn, type SuiteSummary, titleOf } from '../text/suite-summary.js';
import { type Markup, markup } from '../timeline/markup.js';
import { sourceOf } from '../timeline/outcomes.js';

interface Case extends Pick<RunResult, 'verdict' | 'reason' | 'durationMs'> {
  readonly name: string;
  readonly suite: string;
  readonly lines: readonly string[];
}

export function render(summary: SuiteSummary): string {
  const { runs, gaps, origin } = summary;
  const notes = [...summary.notes, ...notTriedBy(runs).map((each) => `not tried: ${each}`)];
  const cases: Case[] = [
    ...[...group(runs, (run) => `${run.world} ${titleOf(run)}`).values()].flatMap((repeats) =>
      repeats.map((run, index) => ({
        ...run,
        // A trial that misses the goal is part of the answer of `tune`, which has a case of its own if it fails.
        verdict: run.metGoal === false ? 'skipped' : run.verdict,
        name: index === 0 ? titleOf(run) : `${titleOf(run)} #${index + 1}`,
        suite: sourceOf(run),
        lines: [run.summary, ...exitLines(run), ...remarksOn(run)],
      })),
    ),
    // A gap is never a skipped case, because CI systems show those as green.
    ...gaps.map(
      ({ verdict, reason }): Case => ({
        name: reason,
        suite: 'plan',
        verdict: verdict === 'fail' ? 'fail' : 'error',
        reason,
        durationMs: 0,
        lines: [],
      }),
    ),
  ];
  const properties = Object.entries(origin).flatMap(([name, value]) =>
    value === undefined ? [] : markup`<property name="${name}" value="${value}"/>`,
  );
  const timestamp = (runs[0]?.startedAt ?? new Date().toISOString()).slice(0, 19);
  const suites = [...group(cases, ({ suite }) => suite)].map(([name, ofSuite], id) => {
    const count = (...verdicts: Verdict[]): number =>
      ofSuite.filter(({ verdict }) => verdicts.includes(verdict)).length;
    return markup`  <testsuite id="${id}" package="exitdrill" name="${name}" hostname="localhost" timestamp="${timestamp}" tests="${ofSuite.length}" failures="${count('fail')}" errors="${count('error')}" skipped="${count('inconclusive', 'skipped')}" time="${sum(ofSuite.map(({ durationMs }) => durationMs)) / 1000}">
    <properties>${properties}</properties>
${ofSuite.map(testCase)}    <system-out>${ofSuite.map((each) => each.lines.map((line) => markup`${each.name}: ${line}\n`))}${notes.map((note) => markup`${note}\n`)}</system-out>
    <system-err/>
  </testsuite>
`;
  });
  return markup`<?xml version="1.0" encoding="UTF-8"?>\n<testsuites>\n${suites}</testsuites>\n`.text;
}

function testCase({ name, suite, verdict, reason = '', durationMs, lines }: Case): Markup {
  const body = lines.map((line) => markup`${line}\n`);
  const outcomes: Record<Verdict, Markup | false> = {
    pass: false,
    fail: markup`<failure type="fail" message="${reason}">${body}</failure>`,
    error: markup`<error type="error" message="${reason}">${body}</error>`,
    inconclusive: markup`<skipped message="inconclusive: ${reason}"/>`,
    skipped: markup`<skipped message="${reason}"/>`,
  };
  return markup`    <testcase classname="exitdrill.${suite}" name="${name}" time="${durationMs / 1000}">${outcomes[verdict]}</testcase>\n`;
}
