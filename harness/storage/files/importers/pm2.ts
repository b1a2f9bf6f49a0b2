import { parse } from 'node:path';
import type { ConfigNode, NodeValue } from './shared/config-node.js';
import { type ImportCandidate, type ImportedValue, type ImportLog, readAs } from './shared/import-log.js';
import { asDuration, asSize, LONGEST_MS, parseBoolean, parseQuantity, powers, wholeNumber } from './shared/values.js';

const DEFAULTS = { minUptimeMs: 1000, maxRestarts: 16 } as const;
const LONGEST_BACKOFF_MS = 15_000;
/** pm2 resets its backoff on a tick, after 30 to 60 s of uptime. */
const BACKOFF_RESET = '45s';

/** pm2 takes these for `script`. */
const SCRIPT_KEYS = ['script', 'cmd', 'command', 'exec'];
const LEAST_MIN_UPTIME_MS = 100;

/** pm2 takes every key in camelCase too. */
const spellingsOf = (key: string): string[] => [
  ...new Set([key, key.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase())]),
];

/** A file holds `apps` or `pm2`, a list of apps, or one. */
export function pm2Services(document: ConfigNode): ImportCandidate[] {
  const listKey = ['apps', 'pm2'].find((key) => document.has(key));
  const apps = listKey ? document.at(listKey) : document;
  const hasScript = (app: ConfigNode): boolean => SCRIPT_KEYS.some((key) => app.has(key));
  // An app with no script is still a candidate, so that its neighbour is not picked in its place.
  return (apps.keys.length > 0 ? [apps] : apps.children)
    .filter((app) => hasScript(app) || (listKey !== undefined && app.has('name')))
    .map((app) => {
      const [script = ''] = SCRIPT_KEYS.flatMap((key) => app.get(key)?.text ?? []);
      const name = app.get('name')?.text;
      return { names: name === undefined ? [script, parse(script).name] : [name], read: (log) => read(app, log) };
    });
}

function read(app: ConfigNode, log: ImportLog): void {
  const get = (key: string): NodeValue | undefined => {
    const given = spellingsOf(key).flatMap((spelling) => app.get(spelling) ?? []);
    return given.find(({ text }) => text !== '0') ?? given[0];
  };
  const take = (key: string): string | undefined =>
    spellingsOf(key)
      .map((spelling) => app.take(spelling))
      .find(Boolean);
  /** pm2 drops a 0 as if it were not set. */
  const amount = (
    key: string,
    wanted = 'a whole number of milliseconds',
    reader = wholeNumber,
  ): [ImportedValue, number] | undefined => {
    const setting = get(key);
    const value = setting && readAs(setting, wanted, reader);
    if (value === 0) log.ignore(setting?.name, 'pm2 takes 0 for not set');
    return setting && value ? [setting, value] : undefined;
  };
  const whenFalse = (key: string, ourKey: string, value: string): void => {
    const setting = app.get(key);
    if (setting && !readAs(setting, 'true or false', parseBoolean)) log.set(setting, ourKey, value);
  };
  const withSuffix = (units: Readonly<Record<string, number>>) => (text: string) =>
    /^\d+[a-zA-Z]?$/.test(text) ? parseQuantity(text, { '': 1, ...units }) : undefined;

  whenFalse('autorestart', 'restart.when', 'never');
  const exempt = get('stop_exit_codes');
  const codes =
    exempt?.text
      .split(' ')
      .filter(Boolean)
      .map((text) => readAs({ ...exempt, text }, 'a list of exit codes', wholeNumber)) ?? [];
  if (exempt?.text === '0' && !exempt.items) log.ignore(exempt.name, 'pm2 takes 0 for not set; write [0]');
  else if (exempt && codes.includes(0))
    log.set(exempt, 'restart.neverOn', [...codes, 'signal'], 'to pm2, death by a signal is code 0');
  else if (exempt && codes.length > 0) log.set(exempt, 'restart.neverOn', codes);

  const [backoff, delay] = [amount('exp_backoff_restart_delay'), amount('restart_delay')];
  if (backoff) {
    log.set(backoff[0], 'restart.delay', backoffDelays(backoff[1]).map(asDuration));
    log.set(backoff[0], 'restart.resetAfter', BACKOFF_RESET);
    log.ignore(delay?.[0].name, 'exp_backoff_restart_delay overrides it');
  } else if (delay) log.set(delay[0], 'restart.delay', asDuration(delay[1]));

  const statedUptime = amount(
    'min_uptime',
    'milliseconds, or a whole number and h, m or s',
    withSuffix({ s: 1000, m: 60_000, h: 3_600_000 }),
  );
  const isTooShort = Number(statedUptime?.[0].text) < LEAST_MIN_UPTIME_MS;
  if (isTooShort) log.ignore(statedUptime?.[0].name, `pm2 drops a value below ${LEAST_MIN_UPTIME_MS}`);
  const minUptime = isTooShort ? undefined : statedUptime;
  const maxRestarts = amount('max_restarts', 'a whole number');
  if (minUptime) log.set(minUptime[0], 'restart.minUptime', asDuration(minUptime[1]));
  if (maxRestarts) log.set(maxRestarts[0], 'restart.limit', maxRestarts[1] - 1, 'pm2 counts the starts');
  const [windowFrom] = maxRestarts ?? minUptime ?? [];
  const windowMs = (minUptime?.[1] ?? DEFAULTS.minUptimeMs) * (maxRestarts?.[1] ?? DEFAULTS.maxRestarts);
  if (windowFrom) log.set(windowFrom, 'restart.window', asDuration(Math.min(windowMs, LONGEST_MS)));

  const grace = amount('kill_timeout');
  if (grace) log.set(grace[0], 'stop.grace', asDuration(grace[1]));
  for (const key of ['stop.target', 'stop.kill']) whenFalse('treekill', key, 'main');
  const memory = amount(
    'max_memory_restart',
    'a whole number and K, M or G, such as 300M',
    withSuffix(powers(1024, ['K', 'M', 'G'])),
  );
  if (memory) log.set(memory[0], 'memory.limit', asSize(memory[1]));

  log.ignore(take('kill_signal'), 'pm2 ignores it too, and reads only PM2_KILL_SIGNAL');
  for (const key of ['shutdown_with_message', 'wait_ready', 'listen_timeout'])
    log.ignore(take(key), "pm2's messages are not imitated");
  for (const key of ['instances', 'exec_mode']) log.ignore(take(key), 'cluster mode is not imitated');
  log.notImitated(['cron_restart', 'cron', 'watch', 'autostart', 'kill_retry_time'].map(take));
  log.notRead(app.unreadKeys);
}

function backoffDelays(firstMs: number): number[] {
  const nextMs = Math.min(LONGEST_BACKOFF_MS, Math.floor(firstMs * 1.5));
  return nextMs === firstMs ? [firstMs] : [firstMs, ...backoffDelays(nextMs)];
}
