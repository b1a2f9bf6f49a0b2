/** The port on which a service listens, and the path that its health check asks for. */

import { portIn } from '../../../engine/supervisor/worker-schema.js';
import type { Notes, Origin } from './notes.js';
import { type ComposeService, originOf, variableOf } from './service.js';
import { taken } from './text.js';

const OWN_HOST = String.raw`(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]|[*+])`;
const PORT_OPTION = /(?:(?:--port|-p|-Dserver\.port|--server\.port)[ =]|(?:0\.0\.0\.0|\[::\]| ):)(\d{2,5})\b/;
/** `DB_PORT=8000` is another server's, whatever the number. */
const OWN_PORT_NAME =
  /^(\w*(APP|API|HTTP|WEB|SERVER|SERVICE|LISTEN|BIND|RUN|NODE|EXPRESS|BACKEND|UVICORN|GUNICORN)_+)?PORTS?$/i;

export interface HealthCheck extends Origin {
  readonly url?: { readonly isTls: boolean; readonly port?: number; readonly path: string };
}

export function healthCheckOf(service: ComposeService): HealthCheck | undefined {
  const { node, build, hosts } = service;
  node.take('healthcheck');
  const own = node.peek('healthcheck.test');
  const setting = own ?? build?.stage?.instructions.findLast(({ name }) => name === 'HEALTHCHECK');
  if (!setting || setting.text === 'NONE' || node.peek('healthcheck.disable')?.text === 'true') return undefined;
  const origin = own ? originOf(service, 'healthcheck') : { key: setting.name, place: setting.place };
  const urls = taken(setting.text).matchAll(
    /(?<![\w/.-])(?:(https?):\/\/)?([\w.-]+|\[::1\])(?::(\d+|\$?\{[^}]*\}|\$\w+))?(\/[^\s"'`\\)|;]*)?/g,
  );
  const found = [...urls].find(
    ([, scheme, host = '', port, path]) =>
      (hosts.includes(host) || new RegExp(`^${OWN_HOST}$`).test(host)) &&
      (scheme !== undefined || (/\b(curl|wget)\b/.test(setting.text) && (port ?? path) !== undefined)),
  );
  const [, scheme, , port, path = '/'] = found ?? [];
  return found && /^[!-~]+$/.test(path) && !/[${]/.test(path)
    ? { ...origin, url: { isTls: scheme === 'https', port: portIn(port), path } }
    : origin;
}

export function mainPortOf(service: ComposeService): number | undefined {
  const { ports, start } = service;
  const [, ofOption] = PORT_OPTION.exec(` ${start.entrypoint?.text} ${start.cmd?.text}`) ?? [];
  const hints = [portIn(ofOption), portIn(variableOf(service, 'PORT')), healthCheckOf(service)?.url?.port];
  return hints.find((port) => port !== undefined && ports.includes(port)) ?? ports[0] ?? hints.find(Boolean);
}

/** The readiness path of the app, if its health check has one on the port that gets the load. */
export function readyUrlOf(app: ComposeService, notes: Notes): HealthCheck['url'] {
  const check = healthCheckOf(app);
  const port = mainPortOf(app);
  if (!check || (check.url && (check.url.port ?? port) === port)) return check?.url;
  const why = check.url ? `goes to port ${check.url.port}, and the load to ${port}` : 'requests no URL of the app';
  notes.add(
    'not-taken',
    check,
    `${why}, so the app is ready once it listens. To wait for a route, add worker.ready.http.`,
  );
  return undefined;
}

/** In a command, puts `{port}` for the service's own port, and keeps the server off the machine's network. */
export const listeningCommand = (text: string, port: number | undefined): string =>
  text
    .replace(
      new RegExp(
        `(?<=(?:^|[\\s="'/])(?:${OWN_HOST})?:|(?:(?:[.-]port|-p|-l|--listen|runserver|http\\.server)[ =]|PORT=))${port}\\b(?![.:])`,
        'g',
      ),
      '{port}',
    )
    .replace(/(?<![\d.])0\.0\.0\.0(?![\d/])/g, '127.0.0.1');

/** The same for the value of a variable. */
export function listeningValue(name: string, text: string, port: number | undefined, serviceName: string): string {
  const isOwn = OWN_PORT_NAME.test(name) || name.toUpperCase() === `${serviceName.toUpperCase()}_PORT`;
  if (isOwn && text === `${port}`) return '{port}';
  return /HOST|BIND|ADDR|LISTEN|URL|ARGS|OPTS/i.test(name) && !/ALLOW/i.test(name)
    ? listeningCommand(text, port)
    : text;
}
