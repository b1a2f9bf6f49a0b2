import type { ConfigNode } from './shared/config-node.js';
import { type ImportCandidate, type ImportedValue, type ImportLog, readAs } from './shared/import-log.js';
import { asDuration, asSize, parseBoolean, parseQuantity, powers, wholeNumber } from './shared/values.js';

const DEFAULTS = { minUptimeMs: 1000, maxRestarts: 16 } as const;
const LONGEST_BACKOFF_MS = 15_000;
/** pm2 resets its backoff on a tick, after 30 to 60 s of uptime. */
const BACKOFF_RESET = '45s';

/** A file holds `apps`, a list of apps, or one. */
export function pm2Services(document: ConfigNode): ImportCandidate[] {
  const apps = document.has('apps') ? document.at('apps') : document;
  return (apps.has('script') ? [apps] : apps.children)
    .filter((app) => app.has('script'))
    .map((app) => ({ names: [(app.get('name') ?? app.get('script'))?.text ?? ''], read: (log) => read(app, log) }));
}

function read(app: ConfigNode, log: ImportLog): void {
  /** pm2 drops a 0 as if it were not set. */
  const amount = (
    key: string,
    wanted = 'a whole number of milliseconds',
    reader = wholeNumber,
  ): [ImportedValue, number] | undefined => {
    const setting = app.get(key);
    const value = setting && readAs(setting, wanted, reader);
    if (value === 0) log.ignore(key, 'pm2 takes 0 for not set');
    return setting && value ? [setting, value] : undefined;
  };
  const whenFalse = (key: string, ourKey: string, value: string): void => {
    const setting = app.get(key);
    if (setting && !readAs(setting, 'true or false', parseBoolean)) log.set(setting, ourKey, value);
  };
  const withSuffix = (units: Readonly<Record<string, number>>) => (text: string) =>
    /^\d+[a-zA-Z]?$/.test(text) ? parseQuantity(text, { '': 1, ...units }) : undefined;

  whenFalse('autorestart', 'restart.when', 'never');
  const exempt = app.get('stop_exit_codes');
  const codes =
    exempt?.text.split(' ').map((text) => readAs({ ...exempt, text }, 'a list of exit codes', wholeNumber)) ?? [];
  if (exempt?.text === '0' && !exempt.items) log.ignore(exempt.name, 'pm2 takes 0 for not set; write [0]');
  else if (exempt && codes.includes(0))
    log.set(exempt, 'restart.neverOn', [...codes, 'signal'], 'to pm2, death by a signal is code 0');
  else if (exempt) log.set(exempt, 'restart.neverOn', codes);

  const [backoff, delay] = [amount('exp_backoff_restart_delay'), amount('restart_delay')];
  if (backoff) {
    log.set(backoff[0], 'restart.delay', backoffDelays(backoff[1]).map(asDuration));
    log.set(backoff[0], 'restart.resetAfter', BACKOFF_RESET);
    log.ignore(delay?.[0].name, 'exp_backoff_restart_delay overrides it');
  } else if (delay) log.set(delay[0], 'restart.delay', asDuration(delay[1]));

  const minUptime = amount(
    'min_uptime',
    'milliseconds, or a whole number and h, m or s',
    withSuffix({ s: 1000, m: 60_000, h: 3_600_000 }),
  );
  const maxRestarts = amount('max_restarts', 'a whole number');
  if (minUptime) log.set(minUptime[0], 'restart.minUptime', asDuration(minUptime[1]));
  if (maxRestarts) log.set(maxRestarts[0], 'restart.limit', maxRestarts[1] - 1, 'pm2 counts the starts');
  const [windowFrom] = maxRestarts ?? minUptime ?? [];
  const windowMs = (minUptime?.[1] ?? DEFAULTS.minUptimeMs) * (maxRestarts?.[1] ?? DEFAULTS.maxRestarts);
  if (windowFrom) log.set(windowFrom, 'restart.window', asDuration(windowMs));

  const grace = amount('kill_timeout');
  if (grace) log.set(grace[0], 'stop.grace', asDuration(grace[1]));
  for (const key of ['stop.target', 'stop.kill']) whenFalse('treekill', key, 'main');
  const memory = amount(
    'max_memory_restart',
    'a whole number and K, M or G, such as 300M',
    withSuffix(powers(1024, ['K', 'M', 'G'])),
  );
  if (memory) log.set(memory[0], 'memory.limit', asSize(memory[1]));

  log.ignore(app.has('kill_signal'), 'pm2 ignores it too, and reads only PM2_KILL_SIGNAL');
  for (const key of ['shutdown_with_message', 'wait_ready', 'listen_timeout'])
    log.ignore(app.has(key), "pm2's messages are not imitated");
  for (const key of ['instances', 'exec_mode']) log.ignore(app.has(key), 'cluster mode is not imitated');
  log.ignoreOthers(app.unreadKeys);
}

function backoffDelays(firstMs: number): number[] {
  const nextMs = Math.min(LONGEST_BACKOFF_MS, Math.floor(firstMs * 1.5));
  return nextMs === firstMs ? [firstMs] : [firstMs, ...backoffDelays(nextMs)];
}
