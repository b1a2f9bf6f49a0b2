import { type Command, Option } from 'commander';
import { CHECK_DEFAULTS } from '../commands/check/defaults.js';
import * as option from './options.js';

export function addCheckOptions(check: Command): void {
  check
    .usage('[options] -- <command...>')
    .option(
      '--experiment <file>',
      'take the worker, services, login, request and audit from an experiment, in place of a command',
    )
    .option('--image <image>', "run this image with docker or podman; a command then replaces the image's CMD")
    .option('--pid1', 'run the command as PID 1 of its own namespace, as in a container')
    .option('--protocol <name>', 'what it speaks: http, https, h2c, h2 or grpc (default: http)')
    .option('--tls', 'for grpc: over TLS')
    .option('--server-name <name>', 'the name to ask for in the TLS handshake (default: localhost)')
    .option('--client-cert <file>', 'a client certificate in PEM format')
    .option('--client-key <file>', "the certificate's key, unless it is in the same file")
    .option(
      '--proto <file>',
      'for grpc: a .proto file, by which --body is encoded from JSON; may be repeated',
      option.repeatable,
    )
    .option('--path <path>', 'what to request; best a route that takes 100 ms or more (default: /)')
    .option('--method <method>', 'its method (default: GET)')
    .option('--header <name: value>', 'a header; may be repeated; the value may be {fromEnv: NAME}', option.repeatable)
    .option('--body <text>', 'its body')
    .addOption(
      new Option(
        '--ready [path]',
        'a readiness route, or a gRPC service (default: the port accepts a connection)',
      ).preset(CHECK_DEFAULTS.ready),
    )
    .option('--ready-timeout <duration>', 'how long a start may take (default: 60s)')
    .option('--port <port>', 'for a server that does not read PORT')
    .addOption(option.profile())
    .option(
      '--from <file>',
      'take the stop settings from a manifest, Dockerfile, Compose file, unit file, or supervisord or pm2 config',
    )
    .option('--service <name>', 'which container, service, program or app of that file')
    .option('--signal <signal>', "what stops it (default: the platform's, or SIGTERM)")
    .option('--grace <duration>', "from that signal to SIGKILL (default: the platform's, or 10s)")
    .option('--stream <path>', 'also stop it with this event stream open')
    .option('--upgrade <path>', 'also stop it with this WebSocket open')
    .option('--message <text>', 'send this on that WebSocket every 50 ms, and count the replies')
    .option('--reply <text>', 'only a message that contains this is a reply')
    .addOption(
      new Option('--routing-lag [duration]', 'also keep sending for this long after the signal').preset(
        CHECK_DEFAULTS.routingLag,
      ),
    )
    .option('--liveness [path]', 'also probe it under load (default: the readiness route, or /health)')
    .option('--effects', 'also look for lost and repeated writes; it logs "done KEY" to the file in EXITDRILL_EFFECTS')
    .option('--reload <signal>', 'also send this signal under load; it must replace the workers and lose nothing')
    .option('--ignore <codes>', 'findings that fail nothing, separated by commas', option.repeatable)
    .option('--only <drills>', 'run just these, separated by commas, after the control', option.repeatable)
    .option('--save <dir>', 'write the drills there as experiments')
    .addOption(option.results())
    .addOption(option.json());
}
