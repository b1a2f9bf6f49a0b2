// Made by `make generated` from the schemas of the kinds.

/** `undefined` counts as absent. `null` is a key with no value, which removes what an include or a platform gave. */
type Unset = null | undefined;
type Scalar = string | number | boolean;

/** An experiment, in the keys of its file. */
export type ExperimentSettings = ScheduleSettings | QueueSettings | BatchSettings | JobsSettings | HttpSettings;

export interface EnTr {
  en: Scalar;
  tr: Scalar;
}

export interface Image {
  name: Scalar;
  /** In place of the image's CMD. */
  args?: readonly Scalar[] | Unset;
  /** By default, the first of the two that has the image. */
  engine?: ('docker' | 'podman') | Unset;
}

export interface FromEnv {
  fromEnv: Scalar;
}

export interface Env {
  [k: string]: (Scalar | FromEnv) | undefined;
}

export interface Ready {
  /** False for a service that does not listen on its port. */
  port?: boolean | Unset;
  /** Text that must appear in its output. */
  log?: Scalar | Unset;
  /** A command that must exit with 0. It is run again until it does. */
  command?: Scalar | readonly Scalar[] | Unset;
  /** How long each start may take. By default, the worker's. */
  timeout?: string | Unset;
}

export type Signal =
  | 'SIGTERM'
  | 'SIGINT'
  | 'SIGQUIT'
  | 'SIGHUP'
  | 'SIGUSR1'
  | 'SIGUSR2'
  | 'SIGWINCH'
  | 'SIGABRT'
  | 'SIGKILL'
  | 'SIGSTOP'
  | 'SIGCONT';

export interface SignalGrace {
  /** What asks the service to stop. */
  signal?: Signal | Unset;
  /** From the signal to SIGKILL. */
  grace?: string | 0 | Unset;
}

export interface Delay {
  initial: string;
  factor?: number | Unset;
  max?: string | Unset;
}

export interface Restart {
  /** Which exits lead to a restart. */
  when?: ('always' | 'failure' | 'never' | 'success' | 'signal') | Unset;
  /** One delay, a ladder whose last step repeats, or {initial, factor, max}. */
  delay?: string | 0 | readonly (string | 0)[] | Delay | Unset;
  /** Give up at the exit after this many restarts. */
  limit?: number | Unset;
  /** Only restarts this recent count toward the limit. */
  window?: string | Unset;
  /** What the limit is a limit on. */
  counting?: ('restarts' | 'starts' | 'failed-starts' | 'short-runs') | Unset;
  /** A run that is shorter than this is a short run, or a failed start. */
  minUptime?: string | Unset;
  /** The ladder of delays after short runs in a row. */
  shortRunDelay?: readonly (string | 0)[] | Unset;
  /** The endings that are no failure. */
  cleanExits?: readonly Scalar[] | Unset;
  /** Endings that are never restarted. */
  neverOn?: readonly Scalar[] | Unset;
  /** Endings that are restarted whatever `when` says. */
  alwaysOn?: readonly Scalar[] | Unset;
  /** A run this long takes the delay back to its first step. */
  resetAfter?: string | Unset;
}

export interface ServicesValue {
  /** A program that exitdrill knows how to run. The other keys override it. */
  preset?: ('postgres' | 'redis') | Unset;
  /** Options for the preset's program. */
  args?: readonly Scalar[] | Unset;
  /** A list is run directly; one string runs under sh. {port} is replaced. */
  command?: Scalar | readonly Scalar[] | Unset;
  /** An image to run as a container, with its own entrypoint and STOPSIGNAL. */
  image?: Scalar | Image | Unset;
  /** Laid over the worker's. */
  env?: Env | Unset;
  /** For a program that cannot be told its port. By default a free one. */
  port?: number | Unset;
  /** What provides the program. Where it is missing, the experiment is then skipped. */
  package?: Scalar | Unset;
  /** What must hold, beside its port accepting a connection. */
  ready?: Ready | Unset;
  /** How a fault, and the end of the run, stop the service. */
  stop?: SignalGrace | Unset;
  /** What follows an exit that a fault has caused. By default, a restart at once. */
  restart?: Restart | Unset;
  /** How long requests may still fail once the service is back. By default 5s. */
  recovery?: string | Unset;
}

export interface Services {
  [k: string]: ServicesValue | undefined;
}

export interface CommandTimeout {
  /** A list is run directly; one string runs under sh. {port} is replaced. */
  command?: Scalar | readonly Scalar[] | Unset;
  /** How long the command may take. */
  timeout?: string | Unset;
}

export interface Fixture {
  /** How long each request takes. */
  work?: string | 0 | Unset;
  /** Added to the work once for each request accepted earlier. */
  stagger?: string | 0 | Unset;
  /** Exit with code 9 once this many answers are out. */
  crashAfter?: number | Unset;
  /** Stay alive but do nothing more once this many answers are out. */
  hangAfter?: number | Unset;
  /** Exit with code 9 before listening. */
  neverStarts?: boolean | Unset;
  /** Allocated and kept for each request. */
  memoryPerRequest?: string | 0 | Unset;
  /** Over this, evict the oldest half of what is kept. */
  softLimit?: string | Unset;
  /** What a stop signal does. */
  shutdown?: ('graceful' | 'reject' | 'abrupt' | 'ignore') | Unset;
}

export interface Requires {
  [k: string]: Scalar | undefined;
}

export interface Tls {
  /** Sent in the handshake and as the Host. By default, localhost. */
  serverName?: Scalar | Unset;
  /** A client certificate in PEM format, from the worker's folder. */
  cert?: Scalar | Unset;
  /** The certificate's key, unless it is in the same file. */
  key?: Scalar | Unset;
}

export interface WorkerReady {
  /** A path that must answer with a status from 200 to 399. */
  http?: Scalar | Unset;
  /** Ask the gRPC health service, about this service or with true about the whole server. It must say SERVING. */
  grpc?: true | Scalar | Unset;
  /** Sent with each probe. */
  headers?: Requires | Unset;
  /** Text that must appear in the output. */
  log?: Scalar | Unset;
  /** How long load waits for the worker. */
  timeout?: string | Unset;
}

export interface Worker {
  /** The built-in worker. */
  fixture?: Fixture | Unset;
  /** A list is run directly; one string runs under sh. {port} is replaced. */
  command?: Scalar | readonly Scalar[] | Unset;
  /** An image to run as a container, with its own entrypoint and STOPSIGNAL. */
  image?: Scalar | Image | Unset;
  /** Run a command as PID 1 of its own namespace. For an image, false puts the engine's init before it. */
  pid1?: boolean | Unset;
  /** The working folder, from the experiment's folder. */
  cwd?: Scalar | Unset;
  /** The folder in which it keeps its files. By default {dir}. Each run works on a copy of any other. */
  data?: Scalar | Unset;
  /** Added to the inherited environment. */
  env?: Env | Unset;
  /** How many workers run at once. */
  replicas?: number | Unset;
  /** Programs that it needs, each with its package. Without one, it is skipped. */
  requires?: Requires | Unset;
  /** Record its exchanges with the services, or its changes to files, as events. */
  steps?: readonly ('services' | 'disk')[] | Unset;
  /** The port that the worker listens on. By default a free one, in PORT. */
  port?: number | Unset;
  /** What the worker speaks. By default, http. */
  protocol?: ('http' | 'https' | 'h2c' | 'h2' | 'grpc') | Unset;
  /** For https and h2, the settings of TLS. For grpc, this also turns TLS on. */
  tls?: boolean | Tls | Unset;
  /** For grpc: the .proto files that describe the messages, from the worker's folder. */
  proto?: Scalar | readonly Scalar[] | Unset;
  /** Read the lines `done KEY` that it appends to the file named by EXITDRILL_EFFECTS. */
  effects?: boolean | Unset;
  /** What must hold, beside the port accepting a connection, before load starts. */
  ready?: WorkerReady | Unset;
}

export interface From {
  file: Scalar;
  /** Which container, service, program or app, where there are several. */
  service?: Scalar | Unset;
  /** Run the stop hook that the file names. */
  runHooks?: boolean | Unset;
}

export interface Command {
  /** A list is run directly; one string runs under sh. {port} is replaced. */
  command: Scalar | readonly Scalar[];
}

export interface Stop {
  /** What asks the worker to stop. */
  signal?: Signal | Unset;
  /** From the signal to SIGKILL. */
  grace?: string | 0 | Unset;
  /** Who gets the signal. */
  target?: ('main' | 'group' | 'tree') | Unset;
  /** Follow the signal with SIGCONT. */
  wake?: boolean | Unset;
  /** Who gets SIGKILL when the grace ends. */
  kill?: ('tree' | 'main' | 'none') | Unset;
  /** During a stop, survey the worker, poll its readiness, and probe it before the kill. */
  watch?: boolean | Unset;
  /** The time that the hook takes comes out of the grace, as in Kubernetes. */
  preStopInGrace?: boolean | Unset;
  /** A wait that is longer than the grace is cut short, as under systemd. */
  preStopCut?: boolean | Unset;
  /** A wait, or a command, before the signal. */
  preStop?: string | 0 | Command | Unset;
}

export interface Memory {
  /** Over this, SIGKILL. */
  limit?: string | Unset;
  /** The RSS or the PSS of the tree, the RSS of the main process, or the fixture's reports. */
  source?: ('rss' | 'pss' | 'main-rss' | 'reported') | Unset;
  /** SIGKILL, or an ordinary stop. */
  action?: ('kill' | 'stop') | Unset;
  /** How often memory is read. A hard limit is held against the kernel's peak too. */
  interval?: string | Unset;
}

export interface Liveness {
  /** A path that must answer with a status from 200 to 399. */
  http?: Scalar | Unset;
  /** Ask the gRPC health service, about this service or with true about the whole server. It must say SERVING. */
  grpc?: true | Scalar | Unset;
  /** Sent with each probe. */
  headers?: Requires | Unset;
  /** From one probe to the next. */
  interval?: string | Unset;
  /** A slower probe has failed. */
  timeout?: string | Unset;
  /** No probe before this long after the spawn. */
  initialDelay?: string | 0 | Unset;
  /** Failed probes in a row after which the worker is stopped. */
  failures?: number | Unset;
  /** Once the worker is ready, by default; or once it is spawned and has passed any start-up probe. */
  begins?: ('ready' | 'started') | Unset;
}

export interface Startup {
  /** A path that must answer with a status from 200 to 399. */
  http?: Scalar | Unset;
  /** Ask the gRPC health service, about this service or with true about the whole server. It must say SERVING. */
  grpc?: true | Scalar | Unset;
  /** Sent with each probe. */
  headers?: Requires | Unset;
  /** From one probe to the next. */
  interval?: string | Unset;
  /** A slower probe has failed. */
  timeout?: string | Unset;
  /** No probe before this long after the spawn. */
  initialDelay?: string | 0 | Unset;
  /** Failed probes in a row after which the worker is stopped. */
  failures?: number | Unset;
}

export interface Readiness {
  /** From one probe to the next. */
  interval?: string | Unset;
  /** A slower probe has failed. */
  timeout?: string | Unset;
  /** No probe before this long after the spawn. */
  initialDelay?: string | 0 | Unset;
  /** Failed probes in a row after which the worker gets no more requests. */
  failures?: number | Unset;
  /** Good probes in a row after which the worker gets requests. */
  successes?: number | Unset;
}

export interface Deploy {
  /** Of a deploy. By default, rolling. */
  strategy?: ('rolling' | 'recreate') | Unset;
  /** How many replicas a rolling deploy may add, or a percentage, rounded up. By default 1. */
  surge?: number | Scalar | Unset;
  /** How many it may be short of, or a percentage, rounded down. By default 0. */
  unavailable?: number | Scalar | Unset;
  /** How long a new replica must have been ready before it counts. */
  minReady?: string | 0 | Unset;
}

export interface Supervisor {
  /** A platform's defaults, under the keys given here. */
  profile?: ('docker' | 'kubernetes' | 'pm2' | 'runit' | 'supervisord' | 'systemd') | Unset;
  /** A manifest, Dockerfile, Compose file, unit file, or supervisord or pm2 config to take settings from. */
  from?: Scalar | From | Unset;
  /** What becomes of descendants when the main process exits. */
  survivors?: ('leave' | 'kill') | Unset;
  /** When the run is over, send the stop signal before SIGKILL, so that the worker can clean up. */
  stopAtEnd?: boolean | Unset;
  restart?: Restart | Unset;
  stop?: Stop | Unset;
  memory?: Memory | Unset;
  liveness?: Liveness | Unset;
  /** A probe that must pass once before the others begin. */
  startup?: Startup | Unset;
  /** Go on probing worker.ready.http, so that a replica can leave the balancer. */
  readiness?: Readiness | Unset;
  /** The defaults of every deploy fault. */
  deploy?: Deploy | Unset;
  /** How long a balancer goes on sending after a stop has begun. */
  routingLag?: string | Unset;
}

export interface ChangesExchanges {
  /** This many changes to files in {dir}. */
  changes?: number | Unset;
  /** This many exchanges with the services. */
  exchanges?: number | Unset;
}

export interface FirstStart {
  /** Only record what it changes in {dir}, and what state it keeps elsewhere. */
  watch?: boolean | Unset;
  /** SIGKILL for its tree at this step, or else once it serves. */
  killAfter?: ChangesExchanges | Unset;
  /** Two replicas share the state. One that serves is stopped if the other does not within this long. */
  together?: string | Unset;
  /** Hold its port until it exits or says that the port is in use, and at most this long. */
  portTaken?: string | Unset;
}

export interface MinMax {
  min: number;
  max: number;
}

export interface Login {
  path: Scalar;
  method?: ('GET' | 'HEAD' | 'POST' | 'PUT' | 'PATCH' | 'DELETE' | 'OPTIONS') | Unset;
  headers?: Env | Unset;
  body?: Scalar | Unset;
  /** A body of any JSON value. Content-Type is set. */
  json?: unknown | Unset;
  /** The statuses with which the step succeeds. */
  okStatus?: number | readonly number[] | MinMax | Unset;
  timeout?: string | Unset;
  /** Values of the response, each for a placeholder of that name in later requests. They are masked as secrets. */
  keep?: Requires | Unset;
}

export interface MixValue {
  /** Its share of the requests, against the other weights. */
  weight?: number | Unset;
  path?: Scalar | Unset;
  method?: ('GET' | 'HEAD' | 'POST' | 'PUT' | 'PATCH' | 'DELETE' | 'OPTIONS') | Unset;
  headers?: Env | Unset;
  body?: Scalar | Unset;
  /** A body of any JSON value. Content-Type is set. */
  json?: unknown | Unset;
  okStatus?: number | readonly number[] | MinMax | Unset;
}

export interface Mix {
  [k: string]: MixValue | undefined;
}

export interface FlowItem {
  /** What results and `when.route` call the step. By default, its number. */
  name?: Scalar | Unset;
  path: Scalar;
  method?: ('GET' | 'HEAD' | 'POST' | 'PUT' | 'PATCH' | 'DELETE' | 'OPTIONS') | Unset;
  headers?: Env | Unset;
  body?: Scalar | Unset;
  /** A body of any JSON value. Content-Type is set. */
  json?: unknown | Unset;
  okStatus?: number | readonly number[] | MinMax | Unset;
  /** The wait before this step. */
  pause?: string | 0 | Unset;
  /** Values of the response, each for a placeholder of that name in the flow's later steps. */
  keep?: Requires | Unset;
  /** Makes the step a write, known by this kept value. */
  write?: Scalar | Unset;
}

export interface Messages {
  /** What each message says. */
  text: Scalar;
  interval?: string | Unset;
  /** Only a message that contains this text is a reply. By default, any. */
  reply?: Scalar | Unset;
}

export interface Load {
  /** This many requests at once. */
  burst?: number | Unset;
  /** This many requests, one every interval. With clients, at most this many. */
  requests?: number | Unset;
  interval?: string | Unset;
  /** Count the interval from the end of the request before, and let each request and retry wait for a worker. */
  sequential?: boolean | Unset;
  /** Evenly spaced requests, for the duration. */
  rate?: string | Unset;
  duration?: string | Unset;
  /** In place of duration: go on until a second after the last deploy, or until the worker has recovered from the faults on services. */
  until?: ('deployed' | 'recovered') | Unset;
  /** Up to this many clients, for the duration. Each sends its next request when its last has ended. */
  clients?: number | Unset;
  /** With clients: go on past the duration while the worker's memory grows, for at most this long in all. */
  whileMemoryGrows?: string | Unset;
  /** An event, or a time after launch. By default: ready for the first phase, then the end of the one before. */
  start?: ('ready' | 'settled' | 'signalled' | 'restarted') | string | 0 | Unset;
  /** A wait between that start and the first request. */
  after?: string | 0 | Unset;
  /** First send the phase's request, uncounted, until the worker has answered one or this time is over. */
  warmUp?: string | Unset;
  /** Begin without waiting for the schedule of the phase before to end. */
  overlap?: boolean | Unset;
  path?: Scalar | Unset;
  method?: ('GET' | 'HEAD' | 'POST' | 'PUT' | 'PATCH' | 'DELETE' | 'OPTIONS') | Unset;
  headers?: Env | Unset;
  body?: Scalar | Unset;
  /** A body of any JSON value. Content-Type is set. */
  json?: unknown | Unset;
  /** Named requests, dealt by weight. Each takes what it does not say from the phase's own keys. */
  mix?: Mix | Unset;
  /** Requests that one client sends in order. The phase's schedule then begins flows, and lends them its headers. */
  flow?: readonly FlowItem[] | Unset;
  /** Send each flow's earlier steps before the phase begins, uncounted. The schedule then sends its last step. */
  lastStepOnly?: boolean | Unset;
  connections?: ('fresh' | 'keep-alive' | 'silent') | Unset;
  /** When a response promises keep-alive, send one more request on that connection at once. */
  followUp?: boolean | Unset;
  /** Send a request again, up to so many times, if it is dropped or gets a 502, 503 or 504. */
  retries?: number | Unset;
  retryAfter?: string | 0 | Unset;
  /** Send the last byte of each request this much later than the rest. */
  holdBack?: string | Unset;
  /** Count holdBack from the signal with this number, and not from the sending. */
  holdUntilSignal?: number | Unset;
  /** Close the connection this long after the request is written. Such requests are not counted. */
  hangUp?: string | 0 | Unset;
  /** Once a response has begun, read no more of it for this long. */
  readAfter?: string | Unset;
  /** The response has no end: the client stays until its timeout. */
  stream?: ('http' | 'websocket') | Unset;
  /** Send messages on each WebSocket for as long as it is open, and count the replies. */
  messages?: Messages | Unset;
  /** During a stop, close idle connections and streams this long after the last request. */
  release?: string | 0 | Unset;
  /** A request with no complete response by then is dropped. */
  timeout?: string | Unset;
  /** The statuses that count as answered: one, a list, or {min, max}. */
  okStatus?: number | readonly number[] | MinMax | Unset;
}

export type Do =
  'cut' | 'deploy' | 'freeze' | 'kill' | 'power-loss' | 'reload' | 'replace' | 'run' | 'signal' | 'stall' | 'stop';

export interface Step {
  /** The worker is about to take this step. */
  before?: Scalar | Unset;
  /** This step has taken effect, and the worker does not know that yet. */
  after?: Scalar | Unset;
  /** Count only an exchange that comes after this one on its connection. */
  follows?: Scalar | Unset;
  /** With `after`: count only an exchange whose reply has at least this many bytes. */
  minReply?: number | Unset;
  /** Hold the step for this long after the fault's signal, so that the worker acts on the signal first. */
  linger?: string | Unset;
  /** Count steps from this request of the load on. */
  request?: number | Unset;
  /** If the worker no longer has this step, take the first of the next request. */
  orNext?: boolean | Unset;
}

export interface When {
  /** This long after the start of load. */
  at?: string | 0 | Unset;
  /** This many requests are written and unanswered. `all` is the whole of the first burst. */
  inFlight?: 'all' | number | Unset;
  /** The worker has read this many of the requests in flight. */
  read?: number | Unset;
  /** This many responses have begun. */
  responding?: number | Unset;
  /** This many requests have been answered. */
  answered?: number | Unset;
  /** This many signals have been sent. */
  signalled?: number | Unset;
  /** This many `start` lines have been logged. */
  started?: number | Unset;
  /** This many `done` lines have been logged. */
  done?: number | Unset;
  /** This text appears in the worker's output. */
  log?: Scalar | Unset;
  /** The services are ready and prepared, and the worker has yet to be started. */
  beforeStart?: boolean | Unset;
  /** The worker is at one side of an exchange with a service, or of a change to a file. */
  step?: Step | Unset;
  /** With `answered` or `step`: count only this route of the mix, or this step of the flow. */
  route?: Scalar | Unset;
  /** With `started` or `done`: wait also until the enqueue command has ended. */
  enqueued?: boolean | Unset;
  /** With `log` or `step`: wait for this many such lines or steps. */
  nth?: number | Unset;
  /** A wait between the trigger and the action. */
  after?: string | 0 | Unset;
  /** Repeat the action at this period. */
  every?: string | Unset;
  /** How often to act in all. By default, until the load has settled. */
  times?: number | Unset;
}

export interface To {
  /** A list is run directly; one string runs under sh. {port} is replaced. */
  command?: Scalar | readonly Scalar[] | Unset;
  fixture?: Fixture | Unset;
  /** An image to run as a container, with its own entrypoint and STOPSIGNAL. */
  image?: Scalar | Image | Unset;
  env?: Env | Unset;
  /** What asks the new replicas to stop, in place of supervisor.stop.signal. */
  stopSignal?: Signal | Unset;
}

export interface FaultsItem {
  do: Do;
  when: When;
  /** A wait between the trigger and the action. */
  after?: string | 0 | Unset;
  /** Repeat the action at this period. */
  every?: string | Unset;
  /** How often to act in all. By default, until the load has settled. */
  times?: number | Unset;
  /** The run is inconclusive unless the signal finds a request or an item under way. */
  needsInFlight?: boolean | Unset;
  /** Which worker it is done to. By default the first. */
  replica?: number | Unset;
  /** Which service it is done to, in place of a worker. */
  service?: Scalar | Unset;
  /** How long a freeze, a stall, a cut or the stop of a service lasts. */
  for?: string | Unset;
  /** Of a deploy. By default, rolling. */
  strategy?: ('rolling' | 'recreate') | Unset;
  /** How many replicas a rolling deploy may add, or a percentage, rounded up. By default 1. */
  surge?: number | Scalar | Unset;
  /** How many it may be short of, or a percentage, rounded down. By default 0. */
  unavailable?: number | Scalar | Unset;
  /** How long a new replica must have been ready before it counts. */
  minReady?: string | 0 | Unset;
  /** The first stop waits until an old replica is sent a request of this route. */
  stopDuring?: Scalar | Unset;
  /** Send the signal without first reading the stages of the requests, which takes up to 20 ms. */
  atOnce?: boolean | Unset;
  /** What the new replicas run, if not the same. */
  to?: To | Unset;
  /** Who gets the signal. */
  target?: ('main' | 'listener' | 'children' | 'tree') | Unset;
  /** End the freeze sooner, once each item that was in progress has ended or been started again. */
  untilTakenOver?: boolean | Unset;
  /** Drop the names that were not synced, as well as the data. */
  strict?: boolean | Unset;
  signal?: Signal | Unset;
  /** How long a reload has to replace the workers. By default 10s, and a service is not waited for. */
  within?: string | Unset;
  /** Cut the grace short once the worker has had no listener and no connection for this long. */
  patience?: string | Unset;
  /** Freeze the worker while it works on a request that holdBack kept open, send the signal, and thaw it. */
  whileFrozen?: boolean | Unset;
  /** A list is run directly; one string runs under sh. {port} is replaced. */
  command?: Scalar | readonly Scalar[] | Unset;
  /** The command makes an item fail. The run is inconclusive unless the worker then logs `failed ID`. */
  failsItem?: boolean | Unset;
}

export interface Audit {
  /** A command that prints what is stored, in any format. */
  command?: Scalar | readonly Scalar[] | Unset;
  /** A path whose response lists what is stored, in any format. */
  http?: Scalar | Unset;
  /** A path that reads one write back, such as /orders/{order}. It answers 404 or 410 if that is not stored. */
  each?: Scalar | Unset;
  /** For `http`: the field with the next page's address, or with a cursor for the {next} in `http`. */
  next?: Scalar | Unset;
  /** For `http` and `each`. By default, those of the load's first phase, or for `each` those of the write. */
  headers?: Env | Unset;
  /** How long after the faults and the load a write may still land. */
  within?: string | 0 | Unset;
  /** How long the whole audit may take beyond that. */
  timeout?: string | Unset;
}

export interface InvariantsValue {
  /** A command that exits with 0 if the invariant holds. */
  command?: Scalar | readonly Scalar[] | Unset;
  /** A path that answers 2xx if the invariant holds. */
  http?: Scalar | Unset;
  /** What the command must print, or the route answer. Space at either end is ignored. */
  output?: Scalar | Unset;
  /** For `http`. By default, those of the load's first phase. */
  headers?: Env | Unset;
  /** How long the system may take to catch up. */
  within?: string | 0 | Unset;
  /** How long one try may take. */
  timeout?: string | Unset;
}

export interface Invariants {
  [k: string]: InvariantsValue | undefined;
}

export interface SentMinMax {
  min?: number | Unset;
  max?: number | Unset;
}

export type PresentItem =
  | 'abort-blocks-exit'
  | 'abort-crashes'
  | 'alive-but-not-serving'
  | 'backlog-reset'
  | 'backoff-cost'
  | 'buffers-for-slow-clients'
  | 'close-race'
  | 'confirmed-write-lost'
  | 'crash-loop'
  | 'deploy-stalled'
  | 'drain-deadline-too-short'
  | 'duplicate-effect'
  | 'errors-while-draining'
  | 'exits-with-service'
  | 'fails-without-fault'
  | 'flow-state-lost'
  | 'flow-value-missing'
  | 'gave-up'
  | 'goaway-race'
  | 'grace-too-short'
  | 'hangs-with-service'
  | 'idle-connection-blocks-exit'
  | 'in-flight-lost'
  | 'invariant-broken'
  | 'keep-alive-reset'
  | 'liveness-starved'
  | 'memory-grows'
  | 'memory-kill'
  | 'needs-service-at-start'
  | 'never-exits'
  | 'never-recovers'
  | 'no-goaway'
  | 'orphan-left'
  | 'pid-1-ignores-signal'
  | 'port-not-reusable'
  | 'probe-kills-start'
  | 'ready-too-early'
  | 'ready-while-stopping'
  | 'refused-while-routed'
  | 'reload-ignored'
  | 'reload-loses-requests'
  | 'replacement-fails'
  | 'respawn-while-stopping'
  | 'response-truncated'
  | 'restart-storm'
  | 'second-signal-kills'
  | 'signal-lost-at-start'
  | 'signal-not-forwarded'
  | 'silent-eviction'
  | 'stale-state-blocks-start'
  | 'start-memory-spike'
  | 'start-race'
  | 'stream-blocks-exit'
  | 'stream-lost-after-goaway'
  | 'unclean-exit'
  | 'websocket-closed-with-error'
  | 'websocket-messages-lost'
  | 'websocket-never-replies'
  | 'websocket-not-closed'
  | 'worker-hung'
  | 'worker-replaced'
  | 'write-unconfirmed'
  | 'fetches-while-stopping'
  | 'item-failed'
  | 'item-interrupted'
  | 'item-lost'
  | 'item-repeated'
  | 'item-stuck'
  | 'queue-blocked'
  | 'stale-worker'
  | 'overlap-differs'
  | 'overlap-fails'
  | 'rerun-differs'
  | 'rerun-fails'
  | 'dead-letters'
  | 'messages-expired'
  | 'stale-keys'
  | 'batch-redelivered'
  | 'off-target'
  | 'clock-change'
  | 'runs-missed';

export interface Findings {
  present?: readonly PresentItem[] | Unset;
  absent?: readonly PresentItem[] | Unset;
  ignore?: readonly PresentItem[] | Unset;
}

export interface Expect {
  sent?: number | SentMinMax | Unset;
  answered?: number | SentMinMax | Unset;
  rejected?: number | SentMinMax | Unset;
  dropped?: number | SentMinMax | Unset;
  restarts?: number | SentMinMax | Unset;
  restartDelayMs?: number | SentMinMax | Unset;
  gaveUp?: boolean | Unset;
  memoryKills?: number | SentMinMax | Unset;
  graceKills?: number | SentMinMax | Unset;
  livenessKills?: number | SentMinMax | Unset;
  peakRssMiB?: number | SentMinMax | Unset;
  peakReportedMiB?: number | SentMinMax | Unset;
  evicted?: number | SentMinMax | Unset;
  downtimeMs?: number | SentMinMax | Unset;
  stopMs?: number | SentMinMax | Unset;
  latencyP50Ms?: number | SentMinMax | Unset;
  latencyP99Ms?: number | SentMinMax | Unset;
  sendLagP99Ms?: number | SentMinMax | Unset;
  retries?: number | SentMinMax | Unset;
  recovered?: number | SentMinMax | Unset;
  leastReady?: number | SentMinMax | Unset;
  deployMs?: number | SentMinMax | Unset;
  flows?: number | SentMinMax | Unset;
  flowsCompleted?: number | SentMinMax | Unset;
  flowsBroken?: number | SentMinMax | Unset;
  writes?: number | SentMinMax | Unset;
  writesKept?: number | SentMinMax | Unset;
  writesLost?: number | SentMinMax | Unset;
  writesRepeated?: number | SentMinMax | Unset;
  writesUnconfirmed?: number | SentMinMax | Unset;
  writesFailed?: number | SentMinMax | Unset;
  writesUnknown?: number | SentMinMax | Unset;
  invariantsBroken?: number | SentMinMax | Unset;
  messagesSent?: number | SentMinMax | Unset;
  messagesReplied?: number | SentMinMax | Unset;
  messagesUnanswered?: number | SentMinMax | Unset;
  findings?: Findings | Unset;
}

export type VariesItem =
  | 'sent'
  | 'answered'
  | 'rejected'
  | 'dropped'
  | 'restarts'
  | 'restartDelayMs'
  | 'gaveUp'
  | 'memoryKills'
  | 'graceKills'
  | 'livenessKills'
  | 'peakRssMiB'
  | 'peakReportedMiB'
  | 'evicted'
  | 'downtimeMs'
  | 'stopMs'
  | 'latencyP50Ms'
  | 'latencyP99Ms'
  | 'sendLagP99Ms'
  | 'retries'
  | 'recovered'
  | 'leastReady'
  | 'deployMs'
  | 'flows'
  | 'flowsCompleted'
  | 'flowsBroken'
  | 'writes'
  | 'writesKept'
  | 'writesLost'
  | 'writesRepeated'
  | 'writesUnconfirmed'
  | 'writesFailed'
  | 'writesUnknown'
  | 'invariantsBroken'
  | 'messagesSent'
  | 'messagesReplied'
  | 'messagesUnanswered';

export interface Check {
  /** As --pid1. */
  pid1?: boolean | Unset;
  /** As --env. */
  env?: Env | Scalar | readonly Scalar[] | Unset;
  /** As --protocol. */
  protocol?: ('http' | 'https' | 'h2c' | 'h2' | 'grpc') | Unset;
  /** As --tls. */
  tls?: boolean | Unset;
  /** As --server-name. */
  serverName?: Scalar | Unset;
  /** As --server-name. */
  'server-name'?: Scalar | Unset;
  /** As --client-cert. */
  clientCert?: Scalar | Unset;
  /** As --client-cert. */
  'client-cert'?: Scalar | Unset;
  /** As --client-key. */
  clientKey?: Scalar | Unset;
  /** As --client-key. */
  'client-key'?: Scalar | Unset;
  /** As --proto. */
  proto?: Scalar | readonly Scalar[] | Unset;
  /** As --path. */
  path?: Scalar | Unset;
  /** As --method. */
  method?: Scalar | Unset;
  /** As --header. */
  headers?: Env | Scalar | readonly Scalar[] | Unset;
  /** As --header. */
  header?: Env | Scalar | readonly Scalar[] | Unset;
  /** As --body. */
  body?: Scalar | Unset;
  /** As --ready. */
  ready?: Scalar | Unset;
  /** As --ready-timeout. */
  readyTimeout?: string | 0 | Unset;
  /** As --ready-timeout. */
  'ready-timeout'?: string | 0 | Unset;
  /** As --port. */
  port?: number | Unset;
  /** As --profile. */
  profile?: Scalar | Unset;
  /** As --from. */
  from?: Scalar | Unset;
  /** As --service. */
  service?: Scalar | Unset;
  /** As --signal. */
  stopSignal?: Scalar | Unset;
  /** As --signal. */
  signal?: Scalar | Unset;
  /** As --grace. */
  grace?: string | 0 | Unset;
  /** As --memory. */
  memory?: Scalar | Unset;
  /** As --soak. */
  soak?: string | 0 | Unset;
  /** As --stream. */
  stream?: Scalar | Unset;
  /** As --upgrade. */
  upgrade?: Scalar | Unset;
  /** As --message. */
  message?: Scalar | Unset;
  /** As --reply. */
  reply?: Scalar | Unset;
  /** As --routing-lag. */
  routingLag?: boolean | string | 0 | Unset;
  /** As --routing-lag. */
  'routing-lag'?: boolean | string | 0 | Unset;
  /** As --liveness. */
  liveness?: Scalar | Unset;
  /** As --effects. */
  effects?: boolean | Unset;
  /** As --reload. */
  reload?: Scalar | Unset;
  /** As --batch. */
  batch?: boolean | Unset;
  /** As --input. */
  input?: Scalar | readonly Scalar[] | Unset;
  /** As --data. */
  data?: Scalar | Unset;
  /** As --exclude. */
  exclude?: Scalar | readonly Scalar[] | Unset;
  /** As --timeout. */
  timeout?: string | 0 | Unset;
  /** As --fail-item. */
  failItem?: Scalar | Unset;
  /** As --fail-item. */
  'fail-item'?: Scalar | Unset;
  /** As --ignore. */
  ignore?: Scalar | readonly Scalar[] | Unset;
  /** As --only. */
  only?: Scalar | readonly Scalar[] | Unset;
  /** As --skip. */
  skip?: Scalar | readonly Scalar[] | Unset;
}

export interface Sim {
  /** From spawn to listening. */
  startup?: string | Unset;
  /** From spawn to exit, for a worker that never starts. */
  failedStart?: string | Unset;
  /** The RSS of a worker that holds nothing. */
  rss?: string | Unset;
  /** Metrics that hold only in the simulated world. */
  expect?: Expect | Unset;
}

export interface HttpSettings {
  version?: Scalar | Unset;
  kind?: 'http' | Unset;
  /** What the experiment shows, in a sentence. For a playground in two languages: { en: …, tr: … }. */
  description?: Scalar | EnTr | null | Unset;
  /** Programs to start first, in order, each on a free port. */
  services?: Services | Unset;
  /** Run after the services and before the worker, on every attempt. */
  prepare?: CommandTimeout | Unset;
  /** The program under test. */
  worker?: Worker | Unset;
  /** How the worker is restarted, stopped and watched. */
  supervisor?: Supervisor | Unset;
  /** What is done to the worker's first start, before the load. */
  firstStart?: FirstStart | Unset;
  /** Requests to send in order once the worker is ready. They are not counted as load. */
  login?: Login | readonly Login[] | Unset;
  /** The requests to send: one phase, or a list of phases. */
  load?: Load | readonly Load[] | Unset;
  /** What is done to the worker, and when. */
  faults?: readonly FaultsItem[] | null | Unset;
  /** How to read what is stored, after the faults. It is searched for the id of each write. */
  audit?: Audit | Unset;
  /** What must be true before the load and after the faults, by name. */
  invariants?: Invariants | Unset;
  /** Cuts the run off. By default, worked out from the other settings. */
  deadline?: string | Unset;
  /** What must hold for the run to pass. */
  expect?: Expect | Unset;
  /** Metrics that honestly depend on the machine. */
  varies?: readonly VariesItem[] | null | Unset;
  /** Options of `exitdrill check --experiment`. No other command uses them. */
  check?: Check | Unset;
  /** What the simulated world assumes. */
  sim?: Sim | Unset;
  /** Files whose settings this one is laid over. */
  include?: string | readonly string[] | Unset;
}

export interface JobsWorker {
  /** A list is run directly; one string runs under sh. {port} is replaced. */
  command?: Scalar | readonly Scalar[] | Unset;
  /** An image to run as a container, with its own entrypoint and STOPSIGNAL. */
  image?: Scalar | Image | Unset;
  /** Run a command as PID 1 of its own namespace. For an image, false puts the engine's init before it. */
  pid1?: boolean | Unset;
  /** The working folder, from the experiment's folder. */
  cwd?: Scalar | Unset;
  /** The folder in which it keeps its files. By default {dir}. Each run works on a copy of any other. */
  data?: Scalar | Unset;
  /** Added to the inherited environment. */
  env?: Env | Unset;
  /** How many workers run at once. */
  replicas?: number | Unset;
  /** Programs that it needs, each with its package. Without one, it is skipped. */
  requires?: Requires | Unset;
  /** Record its exchanges with the services, or its changes to files, as events. */
  steps?: readonly ('services' | 'disk')[] | Unset;
  /** The port that the worker listens on. By default a free one, in PORT. */
  port?: number | Unset;
  /** What must hold before the items are enqueued. By default, nothing. */
  ready?: WorkerReady | Unset;
}

export interface Enqueue {
  /** A list is run directly; one string runs under sh. {port} is replaced. */
  command?: Scalar | readonly Scalar[] | Unset;
  /** Their ids, or N for 1 to N. Without it, the lines `queued ID` name them. */
  items?: number | readonly Scalar[] | Unset;
  /** When every worker is ready, or before any is started. */
  start?: ('ready' | 'before-workers') | Unset;
  /** A wait from when the workers are ready. Faults and the deadline count from its start. */
  after?: string | Unset;
}

export interface InspectCommand {
  /** A list is run directly; one string runs under sh. {port} is replaced. */
  command?: Scalar | readonly Scalar[] | Unset;
}

export interface Inspected {
  [k: string]: (boolean | number | SentMinMax) | undefined;
}

export interface JobsExpect {
  items?: number | SentMinMax | Unset;
  completed?: number | SentMinMax | Unset;
  duplicated?: number | SentMinMax | Unset;
  failed?: number | SentMinMax | Unset;
  cancelled?: number | SentMinMax | Unset;
  stuck?: number | SentMinMax | Unset;
  lost?: number | SentMinMax | Unset;
  redone?: number | SentMinMax | Unset;
  recoveryMs?: number | SentMinMax | Unset;
  invariantsBroken?: number | SentMinMax | Unset;
  restarts?: number | SentMinMax | Unset;
  restartDelayMs?: number | SentMinMax | Unset;
  gaveUp?: boolean | Unset;
  memoryKills?: number | SentMinMax | Unset;
  graceKills?: number | SentMinMax | Unset;
  livenessKills?: number | SentMinMax | Unset;
  peakRssMiB?: number | SentMinMax | Unset;
  stopMs?: number | SentMinMax | Unset;
  findings?: Findings | Unset;
  inspected?: Inspected | Unset;
}

export type JobsVariesItem =
  | 'items'
  | 'completed'
  | 'duplicated'
  | 'failed'
  | 'cancelled'
  | 'stuck'
  | 'lost'
  | 'redone'
  | 'recoveryMs'
  | 'invariantsBroken'
  | 'restarts'
  | 'restartDelayMs'
  | 'gaveUp'
  | 'memoryKills'
  | 'graceKills'
  | 'livenessKills'
  | 'peakRssMiB'
  | 'stopMs';

export interface JobsSettings {
  version?: Scalar | Unset;
  kind: 'jobs';
  /** What the experiment shows, in a sentence. For a playground in two languages: { en: …, tr: … }. */
  description?: Scalar | EnTr | null | Unset;
  /** Programs to start first, in order, each on a free port. */
  services?: Services | Unset;
  /** Run after the services and before the worker, on every attempt. */
  prepare?: CommandTimeout | Unset;
  /** The program under test. */
  worker?: JobsWorker | Unset;
  /** How each worker is restarted, stopped and watched. */
  supervisor?: Supervisor | Unset;
  /** What puts the items in the queue. */
  enqueue?: Enqueue | Unset;
  /** What is done to the workers, and when. */
  faults?: readonly FaultsItem[] | null | Unset;
  /** From the start of enqueueing. An item that is unfinished then is stuck or lost. */
  deadline?: string | Unset;
  /** Once every item is finished, end after this long with no line and no fault. */
  quiet?: string | Unset;
  /** Run at the end. It prints the system's own view, and further metrics, as JSON. */
  inspect?: InspectCommand | Unset;
  /** What must be true before the load and after the faults, by name. */
  invariants?: Invariants | Unset;
  /** What must hold for the run to pass. */
  expect?: JobsExpect | Unset;
  /** Metrics that honestly depend on the machine. */
  varies?: readonly (JobsVariesItem | Scalar)[] | null | Unset;
  /** Options of `exitdrill check --experiment`. No other command uses them. */
  check?: Check | Unset;
  /** Files whose settings this one is laid over. */
  include?: string | readonly string[] | Unset;
}

export interface BatchWorker {
  /** A list is run directly; one string runs under sh. {port} is replaced. */
  command?: Scalar | readonly Scalar[] | Unset;
  /** An image to run as a container, with its own entrypoint and STOPSIGNAL. */
  image?: Scalar | Image | Unset;
  /** Run a command as PID 1 of its own namespace. For an image, false puts the engine's init before it. */
  pid1?: boolean | Unset;
  /** The working folder, from the experiment's folder. */
  cwd?: Scalar | Unset;
  /** The folder in which it keeps its files. By default {dir}. Each run works on a copy of any other. */
  data?: Scalar | Unset;
  /** Added to the inherited environment. */
  env?: Env | Unset;
  /** Programs that it needs, each with its package. Without one, it is skipped. */
  requires?: Requires | Unset;
}

export interface BatchExpect {
  rounds?: number | SentMinMax | Unset;
  held?: number | SentMinMax | Unset;
  differed?: number | SentMinMax | Unset;
  failed?: number | SentMinMax | Unset;
  cleanRunMs?: number | SentMinMax | Unset;
  invariantsBroken?: number | SentMinMax | Unset;
  memoryKills?: number | SentMinMax | Unset;
  graceKills?: number | SentMinMax | Unset;
  peakRssMiB?: number | SentMinMax | Unset;
  findings?: Findings | Unset;
}

export type BatchVariesItem =
  | 'rounds'
  | 'held'
  | 'differed'
  | 'failed'
  | 'cleanRunMs'
  | 'invariantsBroken'
  | 'memoryKills'
  | 'graceKills'
  | 'peakRssMiB';

export interface BatchSettings {
  version?: Scalar | Unset;
  kind: 'batch';
  /** What the experiment shows, in a sentence. For a playground in two languages: { en: …, tr: … }. */
  description?: Scalar | EnTr | null | Unset;
  /** Programs to start first, in order, each on a free port. */
  services?: Services | Unset;
  /** Run after the services and before the worker, on every attempt. */
  prepare?: CommandTimeout | Unset;
  /** The command under test, which runs to an end. */
  worker?: BatchWorker | Unset;
  /** How the command is stopped, and its memory limit. It is never restarted or probed. */
  supervisor?: Supervisor | Unset;
  /** Files and folders to copy into {dir}, from worker.cwd. */
  input?: readonly Scalar[] | Unset;
  /** What happens part way: a stop or a kill, and then a rerun; or a second copy. By default, nothing. */
  interrupt?: ('stop' | 'kill' | 'overlap') | Unset;
  /** At how many moments to try that, at most. */
  moments?: number | Unset;
  /** How long one run of the command may take. */
  timeout?: string | Unset;
  /** Files and folders that are no part of the result. `*` stands for any text. */
  exclude?: readonly Scalar[] | Unset;
  /** Prints the result, a record on each line. That is compared in place of the files. */
  audit?: InspectCommand | Unset;
  /** What must be true before the load and after the faults, by name. */
  invariants?: Invariants | Unset;
  /** What must hold for the run to pass. */
  expect?: BatchExpect | Unset;
  /** Metrics that honestly depend on the machine. */
  varies?: readonly BatchVariesItem[] | null | Unset;
  /** Files whose settings this one is laid over. */
  include?: string | readonly string[] | Unset;
}

export interface Latency {
  [k: string]: (string | 0) | undefined;
}

export interface Shift {
  by?: string | Unset;
  from: string;
  days: number;
}

export interface SitesValue {
  /** How many it sends each night. */
  messages?: number | Unset;
  /** One way: to the one place that there is, or to each by name. */
  latency?: string | 0 | Latency | Unset;
  zone?: string | Unset;
  offset?: Scalar | Unset;
  /** A stretch in which the offset is greater. */
  shift?: Shift | Unset;
}

export interface Sites {
  [k: string]: SitesValue | undefined;
}

export interface QueueMessages {
  /** Each message is about one of this many things, drawn at random. */
  keys?: number | Unset;
  seed?: number | Unset;
  /** How often every site sends its messages. */
  nights?: number | Unset;
  /** From one night to the next. */
  every?: string | Unset;
  /** The chance that an attempt fails. */
  failureRate?: number | Unset;
  /** No message needs more attempts than this to succeed. */
  mostAttempts?: number | Unset;
}

export interface SeedWithin {
  seed?: number | Unset;
  /** Among how many neighbours a message can move. 1 is not at all. */
  within?: 'night' | number | Unset;
}

export interface Queue {
  /** Where it is: which of each site's latencies applies. */
  at?: Scalar | Unset;
  /** How long it takes to accept a message. */
  accept?: string | 0 | Unset;
  /** The most messages in one call of the consumer. */
  batch?: number | Unset;
  /** Deliveries, the first included, before a message is a dead letter. */
  attempts?: number | Unset;
  /** A message that is older than this expires. */
  retention?: string | Unset;
  /** How often the queue looks for such messages. */
  sweep?: string | Unset;
  /** From a consumer's crash until its batch is offered again. */
  redeliverAfter?: string | 0 | Unset;
  /** Whether the messages of one key keep their order. */
  order?: ('key' | 'none') | Unset;
  /** How an unordered queue mixes them. */
  shuffle?: SeedWithin | Unset;
}

export interface AtFor {
  at?: string | 0 | Unset;
  for: string;
}

export interface Consumer {
  /** Spent once on each batch. */
  start?: string | 0 | Unset;
  perMessage?: string | 0 | Unset;
  /** When it takes no batch. */
  outages?: readonly AtFor[] | null | Unset;
  /** Each generation crashes once it has worked on this many messages. */
  crashAfter?: number | Unset;
  /** How many generations do so. By default, all. */
  crashes?: number | Unset;
  /** From a spawn or a restart until it takes a batch. */
  startup?: string | 0 | Unset;
}

export interface SupervisorRestart {
  restart?: Restart | Unset;
}

export interface Result {
  storeRead?: string | 0 | Unset;
  /** Until a result can be seen from another site. */
  replication?: string | 0 | Unset;
  readAt?: ('another-site' | 'same-site') | Unset;
}

export interface Workarounds {
  /** How often a dead letter is put back, as a new message. */
  putBack?: number | Unset;
  /** Write every message elsewhere too, and restore those that expire. */
  durableCopy?: boolean | Unset;
  /** Apply the messages of each key in sequence, at the cost of this wait for each. */
  reorderBuffer?: string | Unset;
  /** Apply a message only if it is newer than what its key has. */
  sequenceCheck?: boolean | Unset;
}

export interface ExpectSitesValue {
  oneWayMs?: number | SentMinMax | Unset;
  messages?: number | SentMinMax | Unset;
  enqueueMs?: number | SentMinMax | Unset;
  returnMs?: number | SentMinMax | Unset;
  visibleMs?: number | SentMinMax | Unset;
  missing?: number | SentMinMax | Unset;
}

export interface ExpectSites {
  [k: string]: ExpectSitesValue | undefined;
}

export interface QueueExpect {
  messages?: number | SentMinMax | Unset;
  delivered?: number | SentMinMax | Unset;
  deadLettered?: number | SentMinMax | Unset;
  expired?: number | SentMinMax | Unset;
  missing?: number | SentMinMax | Unset;
  enqueueMs?: number | SentMinMax | Unset;
  returnMs?: number | SentMinMax | Unset;
  visibleMs?: number | SentMinMax | Unset;
  transitMs?: number | SentMinMax | Unset;
  queuedMs?: number | SentMinMax | Unset;
  peakBacklog?: number | SentMinMax | Unset;
  consumerCalls?: number | SentMinMax | Unset;
  consumerStartMs?: number | SentMinMax | Unset;
  consumerMs?: number | SentMinMax | Unset;
  retryCalls?: number | SentMinMax | Unset;
  redelivered?: number | SentMinMax | Unset;
  duplicates?: number | SentMinMax | Unset;
  keys?: number | SentMinMax | Unset;
  staleKeys?: number | SentMinMax | Unset;
  putBackWrites?: number | SentMinMax | Unset;
  copyWrites?: number | SentMinMax | Unset;
  restored?: number | SentMinMax | Unset;
  bufferedKeys?: number | SentMinMax | Unset;
  stateWrites?: number | SentMinMax | Unset;
  bufferWaitMs?: number | SentMinMax | Unset;
  sequenceChecks?: number | SentMinMax | Unset;
  restarts?: number | SentMinMax | Unset;
  restartDelayMs?: number | SentMinMax | Unset;
  gaveUp?: boolean | Unset;
  findings?: Findings | Unset;
  sites?: ExpectSites | Unset;
}

export interface QueueSettings {
  version?: Scalar | Unset;
  kind: 'queue';
  /** What the experiment shows, in a sentence. For a playground in two languages: { en: …, tr: … }. */
  description?: Scalar | EnTr | null | Unset;
  sites?: Sites | Unset;
  /** What the sites send. */
  messages?: QueueMessages | Unset;
  /** Its limits. */
  queue?: Queue | Unset;
  /** Its costs and its troubles. */
  consumer?: Consumer | Unset;
  /** How a consumer that crashes is restarted. */
  supervisor?: SupervisorRestart | Unset;
  /** How a result gets back to a site. */
  result?: Result | Unset;
  workarounds?: Workarounds | Unset;
  expect?: QueueExpect | Unset;
  /** Files whose settings this one is laid over. */
  include?: string | readonly string[] | Unset;
}

export interface FromFor {
  from: string;
  for: string;
}

export interface Schedule {
  cron?: Scalar | Unset;
  /** How a day field with a star and a step is combined with the other. By default, as Kubernetes does. */
  dialect?: ('kubernetes' | 'vixie') | Unset;
  /** The scheduler's clock. By default, UTC. */
  zone?: string | Unset;
  /** Each site has a scheduler of its own, on the site's clock. */
  perSite?: boolean | Unset;
  /** The local time that is wanted. By default, the expression's own. */
  target?: Scalar | Unset;
  /** Whether a time that is left out or repeated fires as often as the clock shows it, or once. */
  clockChange?: ('wall-clock' | 'once') | Unset;
  /** When the scheduler is down. */
  outages?: readonly FromFor[] | null | Unset;
  /** Which of the runs that fell due it makes when it is back. */
  catchUp?: ('none' | 'latest' | 'all') | Unset;
}

export interface Job {
  /** Return trips to the store, one after another. */
  trips?: number | Unset;
  /** Where the store is: which of each site's latencies applies. */
  at?: Scalar | Unset;
  storeRead?: string | 0 | Unset;
  /** It runs beside the store, rather than at whichever site's location the platform picks. */
  pinned?: boolean | Unset;
}

export interface ScheduleExpectSitesValue {
  offTargetDays?: number | SentMinMax | Unset;
  driftSiteDays?: number | SentMinMax | Unset;
  skipped?: number | SentMinMax | Unset;
  doubled?: number | SentMinMax | Unset;
  dueWhileDown?: number | SentMinMax | Unset;
  missed?: number | SentMinMax | Unset;
  jobMs?: number | SentMinMax | Unset;
}

export interface ScheduleExpectSites {
  [k: string]: ScheduleExpectSitesValue | undefined;
}

export interface ScheduleExpect {
  runs?: number | SentMinMax | Unset;
  onTarget?: number | SentMinMax | Unset;
  offTarget?: number | SentMinMax | Unset;
  skipped?: number | SentMinMax | Unset;
  missed?: number | SentMinMax | Unset;
  doubled?: number | SentMinMax | Unset;
  dueWhileDown?: number | SentMinMax | Unset;
  caughtUp?: number | SentMinMax | Unset;
  localTimes?: number | SentMinMax | Unset;
  sitesOnTime?: number | SentMinMax | Unset;
  triggersNeeded?: number | SentMinMax | Unset;
  triggersAllYear?: number | SentMinMax | Unset;
  driftSiteDays?: number | SentMinMax | Unset;
  offTargetDays?: number | SentMinMax | Unset;
  daysWithoutTarget?: number | SentMinMax | Unset;
  daysWithoutRun?: number | SentMinMax | Unset;
  daysWithTwoRuns?: number | SentMinMax | Unset;
  jobMinMs?: number | SentMinMax | Unset;
  jobMaxMs?: number | SentMinMax | Unset;
  jobMeanMs?: number | SentMinMax | Unset;
  jobRatio?: number | SentMinMax | Unset;
  findings?: Findings | Unset;
  sites?: ScheduleExpectSites | Unset;
}

export interface ScheduleSettings {
  version?: Scalar | Unset;
  kind: 'schedule';
  /** What the experiment shows, in a sentence. For a playground in two languages: { en: …, tr: … }. */
  description?: Scalar | EnTr | null | Unset;
  /** The year that is played. */
  year?: number | Unset;
  sites?: Sites | Unset;
  schedule?: Schedule | Unset;
  /** What the run does, for timing it. */
  job?: Job | Unset;
  expect?: ScheduleExpect | Unset;
  /** Files whose settings this one is laid over. */
  include?: string | readonly string[] | Unset;
}
