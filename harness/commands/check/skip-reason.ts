import { formatList } from '../../core/primitives/format.js';
import type { FindingCode } from '../../kinds/experiment/names.js';
import type { CheckTarget } from './check-target.js';
import type { Drill } from './drill.js';
import type { DrillResult } from './drill-result.js';

/** What a harsher drill finds says nothing about the ordinary stop that the others build on, unless it is one of these. */
const OF_ANY_DRILL: readonly FindingCode[] = [
  'port-not-reusable',
  'idle-connection-blocks-exit',
  'no-goaway',
  'stale-state-blocks-start',
];

/** Why the drill does not suit this program, whatever is mended in it. Running it all the same may be unsafe. */
export function whyUnsuited(drill: Drill, earlier: readonly DrillResult[], target: CheckTarget): string | undefined {
  const [control, ...others] = earlier.flatMap((result) => ('run' in result ? result.run.history : []));
  return control && drill.skipFor?.(control, target, others);
}

/** Why a drill is pointless after the earlier ones. */
export function skipReason(drill: Drill, earlier: readonly DrillResult[], target: CheckTarget): string | undefined {
  const { port, ignore = [] } = target;
  const [control, ...others] = earlier.flatMap((result) => ('run' in result ? result : []));
  if (!control) return undefined;
  const byControl = control.drill.rulesOut?.(drill, control);
  if (byControl) return byControl;
  if (drill.shows?.every((code) => ignore.includes(code)))
    return `it is about ${formatList(drill.shows)}, which --ignore names`;
  const unsuited = whyUnsuited(drill, earlier, target);
  if (unsuited) return unsuited;

  // A server that cannot start again, on a port of its own choosing or on any, cannot start for a further drill.
  const blocking: string[] = [
    ...(drill.skipAfter ?? []),
    'stale-state-blocks-start',
    ...(port === undefined ? [] : ['port-not-reusable']),
  ];
  for (const other of others) {
    const repeated = other.findings.find(
      ({ code, inPlaceOf = [], severity }) =>
        [code, ...inPlaceOf].some((each) => blocking.includes(each)) &&
        (other.drill.isOrdinaryStop || OF_ANY_DRILL.includes(code)) &&
        (severity === 'error' || !drill.shows),
    );
    const reason = repeated ? `it would only show ${repeated.code} again` : other.drill.rulesOut?.(drill, other);
    if (reason) return reason;
  }
  return undefined;
}
