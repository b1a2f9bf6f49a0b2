/** The options of `check` as the library spells them, and the same request as the command line makes. */

import { CHECK_DEFAULTS } from '../commands/check/defaults.js';
import type { CheckRequest } from '../commands/check/plan.js';
import type { ProtocolName } from '../core/history/events.js';
import { mapDefined } from '../core/primitives/amounts.js';
import { BadInputError } from '../core/primitives/bad-input.js';
import { suggest } from '../core/primitives/suggest.js';
import { isPlainObject } from '../core/primitives/value-types.js';
import type { ProfileName } from '../engine/supervisor/profile.js';
import type { WorkerSettings } from '../engine/supervisor/worker-schema.js';
import type { FindingCode } from '../kinds/experiment/names.js';
import { type Experiment as Handle, load } from './load.js';
import {
  ABORT_SIGNAL,
  BOOLEAN,
  isStrings,
  type OptionType,
  type OptionTypes,
  optionProblem,
  readOptions,
  STRING,
  STRINGS,
} from './option-types.js';
import type { ExperimentSettings } from './settings.js';

export interface CheckOptions {
  /** Starts the server, in the working directory. A list is run directly; a command line in one string, under sh. */
  readonly command?: readonly string[] | string;
  /** An image to run with docker or podman. `command` then replaces its CMD. */
  readonly image?: string;
  /** Runs the command as PID 1 of its own namespace, as in a container. */
  readonly pid1?: boolean;
  /** In place of `command`: the experiment whose worker, services, login, request and audit are drilled. */
  readonly experiment?: Handle | ExperimentSettings | string | URL;
  /** What the server speaks. Default: `http`. */
  readonly protocol?: ProtocolName;
  /** For `grpc`: over TLS. */
  readonly tls?: boolean;
  /** The name to ask for in the TLS handshake. Default: `localhost`. */
  readonly serverName?: string;
  /** A client certificate in PEM format. */
  readonly clientCert?: string;
  /** The certificate's key, unless it is in the same file. */
  readonly clientKey?: string;
  /** For `grpc`: the .proto files by which `body` is encoded from JSON. */
  readonly proto?: string | readonly string[];
  /** What to request; best a route that takes 100 ms or more. Default: `/`. */
  readonly path?: string;
  /** Default: `GET`. */
  readonly method?: string;
  /** A `fromEnv` value is masked in logs and never stored. */
  readonly headers?: Readonly<Record<string, string | { readonly fromEnv: string } | undefined>>;
  readonly body?: string;
  /** A readiness route, or a gRPC service. `true` is `/health`, or gRPC's health check. By default, the port must accept a connection. */
  readonly ready?: string | boolean;
  /** How long a start may take. Default: `60s`. */
  readonly readyTimeout?: string;
  /** For a server that does not read PORT. */
  readonly port?: number;
  /** The platform whose defaults to take. */
  readonly profile?: ProfileName;
  /** Takes the stop settings from a manifest, Dockerfile, Compose file, unit file, or supervisord or pm2 config. */
  readonly from?: string;
  /** Which container, service, program or app of that file. */
  readonly service?: string;
  /** What stops the server, as `--signal`. Default: the platform's, or `SIGTERM`. */
  readonly stopSignal?: string;
  /** From that signal to SIGKILL. Default: the platform's, or `10s`. */
  readonly grace?: string;
  /** Also stops it with the event stream at this path open. */
  readonly stream?: string;
  /** Also stops it with the WebSocket at this path open. */
  readonly upgrade?: string;
  /** Sends this text on that WebSocket every 50 ms, and counts the replies. */
  readonly message?: string;
  /** Only a message that contains this text is a reply. */
  readonly reply?: string;
  /** Also keeps sending for this long after the signal. `true` is `500ms`. */
  readonly routingLag?: string | boolean;
  /** Also probes this path under load. `true` is the readiness route, or `/health`. */
  readonly liveness?: string | boolean;
  /** Also looks for lost and repeated writes. The server logs "done KEY" to the file in EXITDRILL_EFFECTS. */
  readonly effects?: boolean;
  /** Also sends this signal under load. It must replace the workers and lose nothing. */
  readonly reload?: string;
  /** Findings that fail nothing. */
  readonly ignore?: readonly FindingCode[];
  /** Runs just these drills, after the control. */
  readonly only?: readonly string[];
  /** Writes the drills to this folder as experiments. */
  readonly save?: string;
  /** Holds `runs/`. Default: `results`. */
  readonly resultsDir?: string;
  /** Aborting ends the check, which then resolves with the drills so far, and cannot pass. */
  readonly signal?: AbortSignal;
}

const DURATION: OptionType = { ...STRING, wanted: 'a duration with its unit, such as "5s"' };

const orBoolean = ({ wanted, fits }: OptionType): OptionType => ({
  wanted: `${wanted}, or true`,
  fits: (value) => fits(value) || BOOLEAN.fits(value),
});

const isHeader = ([name, value]: [string, unknown]): boolean =>
  /^[^:]+$/.test(name) &&
  (value === undefined ||
    typeof value === 'string' ||
    (isPlainObject(value) && typeof value.fromEnv === 'string' && /^\S+$/.test(value.fromEnv)));

export const CHECK_OPTIONS: OptionTypes<CheckOptions> = {
  command: {
    wanted: "an array of strings such as ['node', 'server.js'], or a string",
    fits: (command) => typeof command === 'string' || isStrings(command),
  },
  // Loading it says what is wrong with it.
  experiment: { wanted: 'an experiment', fits: () => true },
  image: STRING,
  pid1: BOOLEAN,
  protocol: STRING,
  tls: BOOLEAN,
  serverName: STRING,
  clientCert: STRING,
  clientKey: STRING,
  proto: { wanted: 'a path, or an array of paths', fits: (files) => typeof files === 'string' || isStrings(files) },
  path: STRING,
  method: STRING,
  headers: {
    wanted: "an object such as { Accept: 'text/html', Authorization: { fromEnv: 'TOKEN' } }",
    fits: (headers) => isPlainObject(headers) && Object.entries(headers).every(isHeader),
  },
  body: STRING,
  ready: orBoolean({ ...STRING, wanted: 'a path' }),
  readyTimeout: DURATION,
  port: { wanted: 'a number', fits: (port) => typeof port === 'number' || typeof port === 'string' },
  profile: STRING,
  from: STRING,
  service: STRING,
  stopSignal: STRING,
  grace: DURATION,
  stream: STRING,
  upgrade: STRING,
  message: STRING,
  reply: STRING,
  routingLag: orBoolean(DURATION),
  liveness: orBoolean({ ...STRING, wanted: 'a path' }),
  effects: BOOLEAN,
  reload: STRING,
  ignore: STRINGS,
  only: STRINGS,
  save: STRING,
  resultsDir: STRING,
  signal: { ...ABORT_SIGNAL, wanted: 'an AbortSignal. The signal that stops the server is stopSignal' },
};

export function readCheckOptions(options: CheckOptions): {
  readonly request: CheckRequest;
  readonly resultsDir: string;
  readonly signal?: AbortSignal;
} {
  const { resultsDir = 'results', signal, ...given } = readOptions(options, CHECK_OPTIONS);
  const known = Object.keys(CHECK_OPTIONS);
  const problems = Object.keys(options)
    .filter((option) => !known.includes(option))
    .map((option) => optionProblem(option, `is not an option of check. ${suggest(option, known)}`));
  const namesServer = (given.command ?? given.image) !== undefined;
  if (!namesServer && given.experiment === undefined)
    problems.push(optionProblem('command', `is missing. Give ${CHECK_OPTIONS.command.wanted}.`));
  if (namesServer && given.experiment !== undefined)
    problems.push(
      optionProblem(
        'experiment',
        `cannot stand beside ${given.image ? 'image' : 'command'}, since it names the worker. Keep one of the two.`,
      ),
    );
  if (problems.length > 0) throw new BadInputError(problems);

  const { command = [], experiment, headers = {}, port, stopSignal, routingLag, liveness, effects, ...alike } = given;
  const base = experiment === undefined ? undefined : load(experiment, {}).experiment;
  if (base?.kind === 'http') refuseTurningOff(given, base.settings.worker);
  const request: CheckRequest = {
    ...alike,
    ready: alike.ready === true ? CHECK_DEFAULTS.ready : unlessFalse(alike.ready),
    tls: alike.tls || undefined,
    proto: mapDefined(alike.proto, (files) => [files].flat()),
    command: [command].flat(),
    experiment: base,
    header: Object.entries(headers).flatMap(([name, value]) =>
      value === undefined ? [] : `${name}: ${typeof value === 'string' ? value : `{fromEnv: ${value.fromEnv}}`}`,
    ),
    port: port?.toString(),
    signal: stopSignal,
    routingLag: routingLag === true ? CHECK_DEFAULTS.routingLag : unlessFalse(routingLag),
    liveness: unlessFalse(liveness),
    effects: effects || undefined,
    pid1: alike.pid1 || undefined,
  };
  return { request, resultsDir, signal };
}

/** An option can only add to an experiment's worker, so `false` would be ignored. */
function refuseTurningOff(given: CheckOptions, { pid1, tls, effects, ready }: WorkerSettings): void {
  const isOn = { pid1, tls, effects, ready: ready.http ?? ready.grpc };
  const problems = (['pid1', 'tls', 'effects', 'ready'] as const)
    .filter((option) => given[option] === false && isOn[option])
    .map((option) =>
      optionProblem(option, `cannot turn off the experiment's worker.${option}. Change the experiment.`),
    );
  if (problems.length > 0) throw new BadInputError(problems);
}

const unlessFalse = <Value>(value: Value | false): Value | undefined => (value === false ? undefined : value);
