/** A rule's fixes for each platform, and the choice of the one that fits a run. */
import { isHttp2 } from '../../core/history/events.js';
import { runtimeIn } from '../../core/history/generation.js';
import type { History } from '../../core/history/history.js';
import { CATCHABLE_SIGNALS, type Signal } from '../../core/primitives/signals.js';
import type { Explanation, Finding, Platform, PlatformFix } from '../../judge/rule.js';
import type { Evidence } from '../shared/process/evidence.js';
import { HTTP2_DRAIN } from './findings/shared/goaway.js';
import { RECIPES } from './fixes/index.js';

/** A script that is run by its #! line has the name of its file. */
const SHELL_NAME = /^(a|ba|da|k|z)?sh$|\.(ba)?sh$/;

const PLATFORMS = [...Object.keys(RECIPES), 'gunicorn', 'uvicorn', 'nginx'] as readonly Platform[];

/** Where a rule has no words for a framework, those for its language apply. The language's recipe does not. */
const LANGUAGE_OF: Partial<Record<Platform, Platform>> = {
  'Next.js': 'Node',
  NestJS: 'Node',
  gunicorn: 'Python',
  uvicorn: 'Python',
  uWSGI: 'Python',
};

/** A platform's name on the command line. */
export const optionNameOf = (platform: string): string => platform.toLowerCase().replace('.', '').replace(' ', '-');

type CodedRule = Pick<Explanation, 'fixIn' | 'recipeIn'> & Pick<Finding, 'code'>;

/** The rule's own words for the platform, and the recipe if that fixes the fault. */
export function fixOn(runtime: Platform, rule: CodedRule, signal: Signal): PlatformFix | undefined {
  const covered = rule.recipeIn?.find((each) => each === runtime);
  const recipe = covered && RECIPES[covered](signal);
  const own = rule.fixIn?.[runtime]?.replaceAll('{signal}', signal);
  if (!recipe?.code) {
    const text = [own, recipe?.text].filter(Boolean).join(' ');
    return text ? { runtime, text } : undefined;
  }
  const options = `--for ${optionNameOf(runtime)}${signal === 'SIGTERM' ? '' : ` --signal ${signal}`}`;
  return { runtime, ...recipe, text: own ?? recipe.text, shownBy: `exitdrill explain ${rule.code} ${options}` };
}

export const everyFix = (rule: CodedRule, signal: Signal = 'SIGTERM'): PlatformFix[] =>
  PLATFORMS.flatMap((platform) => fixOn(platform, rule, signal) ?? []);

/** With no runtime, as in a simulated run, a finding keeps its general fix. */
export function withPlatformFix(
  finding: Finding,
  general: Explanation | undefined,
  { history, plan }: Evidence,
): Finding {
  const runtime = runtimeIn(history);
  const { signal } = plan.supervisor.stop;
  if (!general || !runtime || !CATCHABLE_SIGNALS.includes(signal)) return finding;
  const { code } = finding;
  const rule = { ...(isHttp2(plan.worker.protocol.name) ? forHttp2(code, general) : general), code };
  const fixFor =
    (hasShellWrapper(history) ? fixOn('Shell wrappers', rule, signal) : undefined) ??
    fixOn(runtime, rule, signal) ??
    fixOn(LANGUAGE_OF[runtime] ?? runtime, { ...rule, recipeIn: [] }, signal);
  return fixFor ? { ...finding, fixFor } : finding;
}

const HTTP2_FIXES: Readonly<Record<string, Explanation['fixIn']>> = {
  'in-flight-lost': HTTP2_DRAIN,
  'response-truncated': HTTP2_DRAIN,
  'stream-blocks-exit': {
    Node: 'Call end() on each open response, or on each open call of a gRPC server stream.',
    Go: 'On the stop signal, cancel a context that every stream handler selects on.',
  },
};

/** The recipes drain HTTP/1.1. */
const forHttp2 = (code: string, rule: Explanation): Explanation => ({
  ...rule,
  recipeIn: [],
  fixIn: HTTP2_FIXES[code] ?? rule.fixIn,
});

function hasShellWrapper(history: History): boolean {
  const mainPids = new Set(history.generations.map(({ pid }) => pid));
  return history.all('surveyed').some(({ processes }) =>
    // Only a process below a PID 1 has `handles`.
    processes.some(
      ({ pid, name, handles }) =>
        SHELL_NAME.test(name) &&
        (mainPids.has(pid) ||
          (handles && processes.some(({ parentPid, listening }) => listening && parentPid === pid))),
    ),
  );
}
