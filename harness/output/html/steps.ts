import { capitalised, withFullStop } from '../../core/primitives/format.js';
import type { StepsSummary } from '../../kinds/experiment/hunt-summary.js';
import { describeSteps, failuresOf, type ShownCell, stepTable, warningsOf } from '../text/steps.js';
import { type Content, type Markup, markup } from '../timeline/markup.js';

/** Each step by each fault, and what failed. */
export function stepsSection(summary: Partial<StepsSummary>): Content {
  const { columns, routes } = stepTable(summary);
  if (routes.length === 0) return false;
  const faults = columns.flatMap(({ fault, side }) =>
    side === 'before' ? markup`<th colspan="2" scope="colgroup">${fault}</th>` : [],
  );
  const spanning = (content: Content): Markup =>
    markup`<tr><th colspan="${columns.length + 1}" scope="rowgroup">${content}</th></tr>`;
  const bodies = routes.map(
    ({ title, rows }) =>
      markup`<tbody>${spanning(title)}${rows.map(
        ({ label, afterAnswer, cells }, index) =>
          markup`${afterAnswer && !rows[index - 1]?.afterAnswer && spanning(markup`<small>The answer</small>`)}<tr><th scope="row"><code>${label}</code></th>${cells.map(cell)}</tr>`,
      )}</tbody>`,
  );
  const entry = (name: string, text: string | undefined): Content => text && markup`<dt>${name}</dt><dd>${text}</dd>`;
  const failures = failuresOf(summary).map(
    ({ moment, seen, fix, moments }) =>
      markup`<section class="finding error"><h4><span class="severity">failed</span> ${capitalised(moment)}</h4><dl>${entry('Seen', seen)}${entry('Also', moments.join('; '))}${entry('Fix', fix)}</dl></section>`,
  );
  const warnings = warningsOf(summary).map(
    ({ code, seen, fix }) =>
      markup`<section class="finding warning"><h4><span class="severity">warning</span> <code>${code}</code></h4><dl>${entry('Seen', seen)}${entry('Fix', fix)}</dl></section>`,
  );
  // A cell's title cannot be read by touch or in print.
  const reasons = new Set(summary.steps?.flatMap(({ outcome, reason }) => (outcome === 'unclear' && reason) || []));
  const unclear = [...reasons].map(
    (reason) => markup`<p class="remark inconclusive">Unclear: ${withFullStop(reason)}</p>`,
  );
  return markup`<div class="rows" tabindex="0"><table class="steps"><thead><tr><td></td>${faults}</tr><tr><th scope="col">Step</th>${columns.map(({ side }) => markup`<th scope="col">${side}</th>`)}</tr></thead>${bodies}</table></div>
<p class="note">${describeSteps(summary).join(' ')}</p>${failures}${warnings}${unclear}`;
}

function cell(shown: ShownCell): Markup {
  const { failure, reason, warnings } = shown?.tried ?? {};
  const title = failure?.seen ?? reason ?? warnings?.[0]?.message;
  return shown
    ? markup`<td class="${shown.look}"${title && markup` title="${title}"`}>${shown.word}</td>`
    : markup`<td></td>`;
}
