import { group } from 'd3-array';
import { bySeverity } from '../../judge/diagnose.js';
import type { Finding } from '../../judge/rule.js';
import { type FindingCode, RULES } from '../../kinds/experiment/names.js';
import type { RunResult } from '../../kinds/experiment/result.js';
import { everyFix } from '../../kinds/http/platform-fixes.js';
import { isSurprising } from '../text/exits.js';
import { titleOf } from '../text/suite-summary.js';
import { type Content, type Markup, markup } from '../timeline/markup.js';
import { describeExcuse } from './badges.js';
import { exitBlocks } from './exits.js';
import { memoryFigure } from './memory-chart.js';
import type { Card } from './run-view.js';

const MOST_RUNS_NAMED = 8;

export function findingBlock(
  { severity, code, message, cause, fix, fixFor }: Finding,
  excuse = '',
  where: Content = '',
  more: Content = '',
): Markup {
  const platformFix =
    fixFor !== undefined && markup`<dt></dt><dd><b>${fixFor.runtime}:</b> ${fixFor.text} ${fixFor.usage ?? ''}</dd>`;

  return markup`<section class="finding ${excuse ? 'excused' : severity}"><h4><span class="severity">${severity}</span> <code>${code}</code> <small>${where}${where && excuse && ', '}${excuse}</small></h4>
<dl><dt>Seen</dt><dd>${message}</dd><dt>Cause</dt><dd>${cause}</dd><dt>Fix</dt><dd>${fix}</dd>${platformFix}</dl>${codeBlock(fixFor?.code)}${more}</section>`;
}

/** Line by line, since `markup` turns a value's line breaks into spaces. */
function codeBlock(code: string | undefined): Content {
  return code && markup`<pre>${code.split('\n').map((line) => markup`${line}\n`)}</pre>`;
}

function fixesByLanguage(code: FindingCode): Content {
  const fixes = everyFix({ ...RULES[code], code }).map(
    (fix) => markup`<p><b>${fix.runtime}:</b> ${fix.text} ${fix.usage ?? ''}</p>${codeBlock(fix.code)}`,
  );
  return fixes.length > 0 && markup`<details class="fold"><summary>Fixes by language</summary>${fixes}</details>`;
}

/** Each finding once, with the runs that show it. Outside `check`, a passing run's findings are expected. */
export function findingsSection(cards: readonly Card[]): Content {
  const concerning = cards.filter(({ result }) => result.verdict !== 'pass' || result.suite?.command === 'check');
  const found = concerning.flatMap((card) =>
    card.result.findings.map((finding) => ({ ...finding, card, excuse: describeExcuse(finding, card.result) })),
  );
  const told = new Set<RunResult>();
  const sorted = found.toSorted((a, b) => Number(a.excuse !== '') - Number(b.excuse !== '') || bySeverity(a, b));
  const blocks = [...group(sorted, ({ code, excuse }) => `${code} ${excuse}`).values()].map((alike) => {
    const links = alike
      .slice(0, MOST_RUNS_NAMED)
      .map(({ card }, index) => markup`${index > 0 && ', '}<a href="#${card.id}">${titleOf(card.result)}</a>`);
    const more = alike.length > MOST_RUNS_NAMED && ` and ${alike.length - MOST_RUNS_NAMED} more`;
    const [first] = alike;
    if (!first) return false;
    // A crash stands before the first finding of its run, whose card may be folded or far below.
    const { result } = first.card;
    const crashes = told.has(result) ? [] : result.exits?.filter(isSurprising);
    told.add(result);
    return [
      exitBlocks({ ...result, exits: crashes, exitsLeftOut: undefined }),
      findingBlock(first, first.excuse, markup`in ${links}${more}`, [
        first.code === 'memory-grows' && first.card.memory && memoryFigure(first.card.memory),
        fixesByLanguage(first.code),
      ]),
    ];
  });
  return blocks.length > 0 && markup`<section><h2>Findings</h2><div class="findings">${blocks}</div></section>`;
}
