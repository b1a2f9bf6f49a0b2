import { type FindingCode, type KnownFinding, RULES } from '../experiment/names.js';
import { describeExit, failedToStart } from '../history/generation.js';
import { BIND_ERROR } from '../kinds/shared/process/findings/shared/surveys.js';
import type { Run } from '../run/attempt.js';
import type { Drill } from './drill.js';
import type { DrillSettings } from './target.js';

/** `findings` are those of the run that are about the server and that the drill can speak to. */
export type DrillResult = { readonly written: DrillSettings } & (
  | { readonly run: Run; readonly findings: readonly KnownFinding[]; readonly hasSlowRoute?: boolean }
  | { readonly skipped: string }
);

/** These are about a restart policy, and the drills' policy is ours, not the user's. */
const NOT_SERVER_FINDINGS: readonly FindingCode[] = ['gave-up', 'restart-storm', 'backoff-cost'];

export function findingsOf(drill: Drill | undefined, run: Run, earlier: readonly DrillResult[]): KnownFinding[] {
  const stale = drill && staleStateBefore(run, earlier);
  if (stale) return [stale];
  const findings = run.result.findings.filter(({ code }) => !NOT_SERVER_FINDINGS.includes(code));
  return drill?.findings?.(findings) ?? findings;
}

/** State in the working folder lasts from drill to drill, so a failed first start is the doing of the drill before. */
function staleStateBefore({ history }: Run, earlier: readonly DrillResult[]): KnownFinding | undefined {
  const previous = earlier.flatMap((drill) => ('run' in drill ? drill.run : [])).at(-1);
  const [first] = history.generations;
  if (!previous || !first?.exit || !failedToStart(first)) return undefined;
  if (history.all('logged').some(({ line }) => BIND_ERROR.test(line))) return undefined;
  const last = previous.history.generations.at(-1);
  if (last?.exit?.signal === null) return undefined;
  const code = 'stale-state-blocks-start';
  const { severity, cause, fix } = RULES[code];
  const ended = last?.exit
    ? `it ${describeExit(last.exit)} there`
    : 'it was sent its stop signal after that, and SIGKILL if it stayed';
  const message = `The server started for ${previous.result.name}, and ${ended}. Now it ${describeExit(first.exit)} while starting.`;
  return { code, severity, message, cause, fix };
}
