/**
 * The options of `check`, under the library's names. The flags, an experiment's `check:` section, the library's checks and
 * types, and the names in messages all come from here. `--help` loads this file, so it imports nothing.
 */

/** `ready` and `routingLag` are for when the option is given with no value. */
export const CHECK_DEFAULTS = { path: '/', method: 'GET', ready: '/health', routingLag: '500ms' } as const;

/** What each type of option holds, once the command or the library has read it. */
export interface OptionValues {
  text: string;
  file: string;
  duration: string;
  switch: true;
  list: readonly string[];
  paths: readonly string[];
  command: readonly string[];
  /** Each is "Name: value". */
  headers: readonly string[];
  /** Each is "NAME=VALUE". */
  variables: readonly string[];
  findings: readonly string[];
  port: string;
  protocol: string;
  profile: string;
  route: string;
  lag: string;
  probe: string | true;
  experiment: unknown;
}

export interface CheckOption<Type extends keyof OptionValues = keyof OptionValues> {
  readonly type: Type;
  /** As `--help` shows it. Empty for the command, which has no flag. */
  readonly usage: string;
  readonly flag: string;
  /** Empty for a flag that other commands have too. */
  readonly help: string;
  /** The keys of an experiment that it sets. A problem with one is blamed on the option. */
  readonly keys: readonly string[];
}

function option<Type extends keyof OptionValues>(
  type: Type,
  usage: string,
  help = '',
  ...keys: string[]
): CheckOption<Type> {
  return { type, usage, flag: usage.replace(/ .*/, ''), help, keys };
}

/** In the order of `--help`. The comments are what a user of the library sees in an editor. */
export const CHECK_OPTIONS = {
  /** Starts the server, in the working directory. A list is run directly; a command line in one string, under sh. */
  command: option('command', '', '', 'worker.command'),
  /** In place of `command`: the experiment whose worker, services, login, request and audit are drilled. Its `check` section gives options. */
  experiment: option(
    'experiment',
    '--experiment <file>',
    'take the worker, services, login, request, audit and check: options from an experiment, in place of a command',
  ),
  /** An image to run with docker or podman. `command` then replaces its CMD. */
  image: option(
    'text',
    '--image <image>',
    "run this image with docker or podman; a command then replaces the image's CMD",
    'worker.image',
  ),
  /** Runs the command as PID 1 of its own namespace, as in a container. */
  pid1: option('switch', '--pid1', 'run the command as PID 1 of its own namespace, as in a container', 'worker.pid1'),
  /** Added to the program's environment. In a value, `{dir}` is an empty folder of each run's own, and `{port}` its port. */
  env: option(
    'variables',
    '--env <name=value>',
    "a variable; may be repeated; {dir} is an empty folder of each run's own",
    'worker.env',
  ),
  /** What the server speaks. Default: `http`. */
  protocol: option(
    'protocol',
    '--protocol <name>',
    'what it speaks: http, https, h2c, h2 or grpc (default: http)',
    'worker.protocol',
  ),
  /** For `grpc`: over TLS. */
  tls: option('switch', '--tls', 'for grpc: over TLS', 'worker.tls'),
  /** The name to ask for in the TLS handshake. Default: `localhost`. */
  serverName: option(
    'text',
    '--server-name <name>',
    'the name to ask for in the TLS handshake (default: localhost)',
    'worker.tls.serverName',
  ),
  /** A client certificate in PEM format. */
  clientCert: option('file', '--client-cert <file>', 'a client certificate in PEM format', 'worker.tls.cert'),
  /** The certificate's key, unless it is in the same file. */
  clientKey: option(
    'file',
    '--client-key <file>',
    "the certificate's key, unless it is in the same file",
    'worker.tls.key',
  ),
  /** For `grpc`: the .proto files by which `body` is encoded from JSON. */
  proto: option(
    'paths',
    '--proto <file>',
    'for grpc: a .proto file, by which --body is encoded from JSON; may be repeated',
    'worker.proto',
  ),
  /** What to request; best the slowest ordinary route. Default: `/`. */
  path: option('text', '--path <path>', 'what to request; best the slowest ordinary route (default: /)', 'load.path'),
  /** Default: `GET`. */
  method: option('text', '--method <method>', 'its method (default: GET)', 'load.method'),
  /** A `fromEnv` value is masked in logs and never stored. */
  headers: option(
    'headers',
    '--header <name: value>',
    'a header; may be repeated; the value may be {fromEnv: NAME}',
    'load.headers',
  ),
  body: option('text', '--body <text>', 'its body', 'load.body', 'load.json'),
  /** A readiness route, or a gRPC service. `true` is `/health`, or gRPC's health check. By default, the port must accept a connection. */
  ready: option(
    'route',
    '--ready [path]',
    'a readiness route, or a gRPC service (default: the port accepts a connection)',
    'worker.ready.http',
    'worker.ready.grpc',
  ),
  /** How long a start may take. Default: `60s`. */
  readyTimeout: option(
    'duration',
    '--ready-timeout <duration>',
    'how long a start may take (default: 60s)',
    'worker.ready.timeout',
  ),
  /** For a server that does not read PORT. */
  port: option('port', '--port <port>', 'for a server that does not read PORT', 'worker.port'),
  /** The platform whose defaults to take. */
  profile: option('profile', '--profile <platform>', '', 'supervisor.profile'),
  /** Takes the stop settings from a manifest, Dockerfile, Compose file, unit file, or supervisord or pm2 config. */
  from: option(
    'file',
    '--from <file>',
    'take the stop settings from a manifest, Dockerfile, Compose file, unit file, or supervisord or pm2 config',
    'supervisor.from',
  ),
  /** Which container, service, program or app of that file. */
  service: option(
    'text',
    '--service <name>',
    'which container, service, program or app of that file',
    'supervisor.from.service',
  ),
  /** What stops the server, as `--signal`. Default: the platform's, or `SIGTERM`. */
  stopSignal: option(
    'text',
    '--signal <signal>',
    "what stops it (default: the platform's, or SIGTERM)",
    'supervisor.stop.signal',
  ),
  /** From that signal to SIGKILL. Default: the platform's, or `10s`. */
  grace: option(
    'duration',
    '--grace <duration>',
    "from that signal to SIGKILL (default: the platform's, or 10s)",
    'supervisor.stop.grace',
  ),
  /** A memory limit, such as `512MiB`. Going over it is `memory-kill`, in any drill. Default: that of `from`, or none. */
  memory: option(
    'text',
    '--memory <size>',
    'kill it if it uses more memory than this, such as 512MiB (default: the limit of --from)',
    'supervisor.memory.limit',
  ),
  /** How long the `memory` drill keeps up its load, of writes too. Default: 2 s, or up to 25 s while memory grows, and at most 200 writes. */
  soak: option(
    'duration',
    '--soak <duration>',
    "keep up the memory drill's load for this long, even if it writes (default: 2s, and longer while memory grows)",
  ),
  /** Also stops it with the event stream at this path open. */
  stream: option('text', '--stream <path>', 'also stop it with this event stream open'),
  /** Also stops it with the WebSocket at this path open. */
  upgrade: option('text', '--upgrade <path>', 'also stop it with this WebSocket open'),
  /** Sends this text on that WebSocket every 50 ms, and counts the replies. */
  message: option(
    'text',
    '--message <text>',
    'send this on that WebSocket every 50 ms, and count the replies',
    'load.messages.text',
  ),
  /** Only a message that contains this text is a reply. */
  reply: option('text', '--reply <text>', 'only a message that contains this is a reply', 'load.messages.reply'),
  /** Also keeps sending for this long after the signal. `true` is `500ms`. */
  routingLag: option(
    'lag',
    '--routing-lag [duration]',
    'also keep sending for this long after the signal',
    'supervisor.routingLag',
  ),
  /** Also probes this path under load. `true` is the readiness route, or `/health`. */
  liveness: option(
    'probe',
    '--liveness [path]',
    'also probe it under load (default: the readiness route, or /health)',
    'supervisor.liveness',
  ),
  /** Also looks for lost and repeated writes. The server logs "done KEY" to the file in EXITDRILL_EFFECTS. */
  effects: option(
    'switch',
    '--effects',
    'also look for lost and repeated writes; it logs "done KEY" to the file in EXITDRILL_EFFECTS',
  ),
  /** Also sends this signal under load. It must replace the workers and lose nothing. */
  reload: option(
    'text',
    '--reload <signal>',
    'also send this signal under load; it must replace the workers and lose nothing',
    'faults.signal',
  ),
  /** Drills a command that runs to an end, such as a nightly job, in place of a server. */
  batch: option(
    'switch',
    '--batch',
    'it is no server, but runs to an end: cut it short, run it again, and compare what is in {dir}',
  ),
  /** For `batch`: files and folders to copy into `{dir}`. */
  input: option(
    'paths',
    '--input <path>',
    'for --batch: copy this file or folder into {dir}; may be repeated',
    'input',
  ),
  /** For `batch`: the folder that the command changes, if that is not `{dir}`. Each run sees a copy of it at the same path. */
  data: option(
    'file',
    '--data <folder>',
    'for --batch: the folder that it changes, if not {dir}; each run works on a copy',
    'worker.data',
  ),
  /** For `batch`: files and folders that are no part of the result. `*` stands for any text. */
  exclude: option(
    'list',
    '--exclude <pattern>',
    'for --batch: files that are no part of the result; may be repeated',
    'exclude',
  ),
  /** For `batch`: how long one run may take. Default: `10m`. */
  timeout: option(
    'duration',
    '--timeout <duration>',
    'for --batch: how long one run may take (default: 10m)',
    'timeout',
  ),
  /** For a queue worker: a command line that makes an item in progress fail. It is run just after a stop signal. */
  failItem: option(
    'text',
    '--fail-item <command>',
    'for a queue worker: also run this during a stop, to make an item fail',
    'faults.command',
  ),
  /** Findings that fail nothing. */
  ignore: option('findings', '--ignore <codes>', 'findings that fail nothing, separated by commas'),
  /** Runs just these drills, after the control. */
  only: option('list', '--only <drills>', 'run just these, separated by commas, after the control'),
  /** Leaves these drills out. As in `only`, `start-drills`, `running-drills`, `stop-drills` and `crash-drills` name a group. */
  skip: option('list', '--skip <drills>', 'leave these out; here and in --only, a group is named as in stop-drills'),
  /** Stores the errors that are found under `resultsDir`, so that later checks fail only on new ones. */
  accept: option('switch', '--accept', 'store the errors that are found, so that later checks fail only on new ones'),
  /** Writes the drills to this folder as experiments. */
  save: option('text', '--save <dir>', 'write the drills there as experiments'),
  /** Holds `runs/` and `baselines/`. Default: `results`. */
  resultsDir: option('text', '--results <dir>'),
};

export type OptionName = keyof typeof CHECK_OPTIONS;

/** Those that only a batch command takes. */
export const BATCH_OPTIONS: readonly OptionName[] = ['batch', 'input', 'data', 'exclude', 'timeout'];

export type GivenOptions = { readonly [Name in OptionName]?: OptionValues[(typeof CHECK_OPTIONS)[Name]['type']] };

export const ALL_OPTIONS = (Object.keys(CHECK_OPTIONS) as OptionName[]).map((name) => ({
  name,
  ...CHECK_OPTIONS[name],
}));

/** Longest first, since one key may begin with another. */
const BY_KEY = ALL_OPTIONS.flatMap(({ name, flag, keys }) => keys.map((key) => ({ name, flag, key }))).sort(
  (a, b) => b.key.length - a.key.length,
);

/** The option that sets this key, which is written without the indexes of lists. */
export const optionSetting = (path: string): { name: OptionName; flag: string } | undefined =>
  BY_KEY.find(({ key }) => path.startsWith(key));

/** Advice that names a key, for someone who has no file. A key of one word cannot be told from that word. */
export const inFlags = (advice: string): string =>
  BY_KEY.reduce((text, { key, flag }) => (flag && key.includes('.') ? text.replaceAll(key, flag) : text), advice);
