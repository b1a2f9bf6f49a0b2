import type { Preset, PresetSettings } from './shared/preset.js';
import { urlPart } from './shared/url-part.js';

/** A commit still reaches the kernel before it is confirmed, so it survives any kill. */
const DEFAULTS = ['fsync=off'];
/** After the user's options, since the run depends on them. */
const FIXED = [
  'listen_addresses=127.0.0.1',
  'unix_socket_directories=',
  // The default is files in /dev/shm, which SIGKILL leaves behind.
  'dynamic_shared_memory_type=mmap',
  'logging_collector=off',
  'log_destination=stderr',
  'lc_messages=C',
];

/** PostgreSQL refuses to run as root. Another user may be unable to enter the folders above, and so gets its own open. */
const CHOOSE_OWNER = `set -e
dir=$1 postgres=$(readlink -f "$2") as_owner=
cd /
if [ "$(id -u)" = 0 ]; then
  chown nobody "$dir"
  exec 9<"$dir"
  dir=/proc/self/fd/9
  as_owner="setpriv --reuid nobody --regid $(id -g nobody) --clear-groups"
fi`;

/** SIGKILL leaves a lock file, and the System V segment whose id is on its seventh line. */
const RELEASE = `
for lock in "$dir"/*/postmaster.pid; do
  [ -f "$lock" ] || continue
  segment=$(sed -n '7s/.* //p' "$lock")
  $as_owner rm "$lock"
  # initdb cannot be kept from using /dev/shm. The next PostgreSQL on that cluster removes those files.
  [ ! -d "$dir/new" ] || $as_owner "$postgres" --check -D "$dir/new" 2>/dev/null || true
  $as_owner ipcrm -m "$segment" 2>/dev/null || true
done`;

const START = `${CHOOSE_OWNER}
seed=$3 user=$4 create=$5
shift 5
if ! $as_owner test -x "$postgres"; then
  echo "PostgreSQL refuses to run as root, and the user nobody cannot run $postgres. Install it where all users can, such as under /opt." >&2
  exit 1
fi
${RELEASE}
if [ ! -d "$dir/data" ]; then
  # Each is made under another name, so that a start that is cut short leaves no half of a cluster.
  $as_owner rm -rf "$dir/new"
  if [ -f "$seed" ]; then
    $as_owner tar -xmf - -C "$dir" <"$seed"
  else
    TZ=UTC $as_owner "\${postgres%/*}/initdb" --no-sync --no-locale --encoding UTF8 --auth trust --wal-segsize 1 \\
      --username "$user" "$dir/new" >/dev/null
    [ -z "$create" ] || printf '%s\\n' "$create" | $as_owner "$postgres" --single -D "$dir/new" -F \\
      -c exit_on_error=on -c log_checkpoints=off -c dynamic_shared_memory_type=mmap template1 >/dev/null
    $as_owner tar -cf - -C "$dir" new >"$seed.new"
    mv "$seed.new" "$seed"
  fi
  $as_owner mv "$dir/new" "$dir/data"
fi
exec $as_owner "$postgres" -D "$dir/data" "$@"`;

/** The variables and the defaults of the official image. */
function namesIn({ variable }: PresetSettings): { readonly user: string; readonly database: string } {
  const user = variable('POSTGRES_USER') || 'postgres';
  return { user, database: variable('POSTGRES_DB') || user };
}

const options = (settings: readonly string[]): string[] => settings.flatMap((setting) => ['-c', setting]);

export const postgres: Preset = {
  program: 'postgres',
  package: 'postgresql',
  versionsIn: '/usr/lib/postgresql',
  readyLog: 'database system is ready to accept connections',
  // After SIGTERM, PostgreSQL waits for every client to leave.
  stopSignal: 'SIGINT',
  url(port, settings) {
    const { user, database } = namesIn(settings);
    return `postgresql://${urlPart(user)}@127.0.0.1:${port}/${urlPart(database)}`;
  },
  argv(instance) {
    const { file, port, dir, seedFile, args } = instance;
    const { user, database } = namesIn(instance);
    const create = /^(postgres|template[01])$/.test(database)
      ? ''
      : `create database "${database.replaceAll('"', '""')}"`;
    const all = [...options(DEFAULTS), ...args, ...options([...FIXED, `port=${port}`])];
    return ['/bin/sh', '-c', START, 'postgres', dir, file, seedFile, user, create, ...all];
  },
  seedKey: (instance) => JSON.stringify([instance.file, namesIn(instance)]),
  cleanUp: ({ dir, file }) => ['/bin/sh', '-c', CHOOSE_OWNER + RELEASE, 'postgres', dir, file],
};
