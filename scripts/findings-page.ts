/** docs/reference/findings.md: the findings by subject. Evidence, causes and fixes are left to `exitdrill explain`. */
import { FINDING_CODES, type FindingCode, RULES } from '../harness/kinds/experiment/names.js';

const SUBJECTS: Readonly<Record<string, readonly FindingCode[]>> = {
  Starting: [
    'crash-loop',
    'probe-kills-start',
    'ready-too-early',
    'stale-state-blocks-start',
    'start-race',
    'port-not-reusable',
    'alive-but-not-serving',
  ],
  'Running and restarting': [
    'fails-without-fault',
    'abort-crashes',
    'liveness-starved',
    'worker-hung',
    'worker-replaced',
    'gave-up',
    'restart-storm',
    'backoff-cost',
  ],
  Memory: ['memory-kill', 'memory-grows', 'start-memory-spike', 'buffers-for-slow-clients', 'silent-eviction'],
  'The stop signal': ['signal-not-forwarded', 'pid-1-ignores-signal', 'signal-lost-at-start', 'second-signal-kills'],
  Draining: [
    'in-flight-lost',
    'response-truncated',
    'errors-while-draining',
    'drain-deadline-too-short',
    'grace-too-short',
    'backlog-reset',
    'keep-alive-reset',
    'close-race',
  ],
  Exiting: [
    'never-exits',
    'idle-connection-blocks-exit',
    'stream-blocks-exit',
    'abort-blocks-exit',
    'respawn-while-stopping',
    'orphan-left',
    'unclean-exit',
  ],
  'Deploys and reloads': [
    'refused-while-routed',
    'ready-while-stopping',
    'deploy-stalled',
    'replacement-fails',
    'reload-loses-requests',
    'reload-ignored',
  ],
  'HTTP/2 and WebSockets': [
    'stream-lost-after-goaway',
    'no-goaway',
    'goaway-race',
    'websocket-messages-lost',
    'websocket-closed-with-error',
    'websocket-never-replies',
    'websocket-not-closed',
  ],
  Services: ['never-recovers', 'needs-service-at-start', 'exits-with-service', 'hangs-with-service'],
  'Data and flows': [
    'confirmed-write-lost',
    'duplicate-effect',
    'write-unconfirmed',
    'invariant-broken',
    'flow-state-lost',
    'flow-value-missing',
  ],
  'Queue workers': [
    'item-lost',
    'item-stuck',
    'item-repeated',
    'stale-worker',
    'queue-blocked',
    'item-interrupted',
    'item-failed',
    'fetches-while-stopping',
  ],
  'Batch commands': ['rerun-differs', 'rerun-fails', 'overlap-differs', 'overlap-fails'],
  'The queue model': ['messages-expired', 'stale-keys', 'batch-redelivered', 'dead-letters'],
  'The schedule model': ['runs-missed', 'clock-change', 'off-target'],
};

const OPENING = `A finding is a named diagnosis of a run. An error fails the run unless it is [accepted](../baselines.md#errors). A warning
or a note fails nothing, unless \`expect.findings.absent\` lists it.

A run prints each finding with its fix. \`exitdrill explain CODE\` gives the evidence that a finding needs, its likely cause
and its fix in each language, and \`--for node\` adds code to paste.`;

export function findingsPage(): string {
  const listed = Object.values(SUBJECTS).flat();
  const unlisted = FINDING_CODES.filter((code) => !listed.includes(code));
  if (unlisted.length > 0) throw new Error(`Give ${unlisted.join(', ')} a subject in scripts/findings-page.ts.`);
  return `${[
    '# Findings',
    '<!-- Made by `make generated` from harness/kinds/. -->',
    OPENING,
    ...Object.entries(SUBJECTS).flatMap(([subject, codes]) => [`## ${subject}`, tableOf(codes)]),
  ].join('\n\n')}\n`;
}

function tableOf(codes: readonly FindingCode[]): string {
  const rows = codes.map((code) => `| \`${code}\` | ${RULES[code].severity} | ${escaped(RULES[code].title)} |`);
  return ['| Finding | Severity | Meaning |', '|---|---|---|', ...rows].join('\n');
}

const escaped = (text: string): string => text.replace(/[\\<*_[|]/g, '\\$&');
