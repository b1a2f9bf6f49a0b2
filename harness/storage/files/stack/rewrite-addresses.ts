/** Points a service's addresses at the ports of the run, and names those that lead elsewhere. */

import { isSecret } from '../../../core/config/secrets/names.js';
import type { Variable } from './environment.js';
import { type Address, addressesIn, isLoopback, lacksPort, namesHost, PART, stemOf } from './find-addresses.js';
import type { Notes, Origin } from './notes.js';
import type { Peer } from './peers.js';
import { postgresNames, presetPassword } from './presets.js';
import type { ComposeService } from './service.js';

const LOOPBACK = '127.0.0.1';
/** For an app that demands a password, which a preset does not check. */
const NO_PASSWORD = 'none';
const OF_STORE = /(^|_)(DB|DATABASE|DATASOURCE|SQL|PG|POSTGRES(QL)?|REDIS)(_|$)/i;

const portText = ({ name, port: main }: Peer, port = main): string | undefined =>
  name !== undefined && port === main ? `{${name}.port}` : port?.toString();

/** Rewrites the texts of one service. */
export class AddressRewriter {
  readonly #self: ComposeService;
  readonly #peers: readonly Peer[];
  readonly #notes: Notes;

  constructor(self: ComposeService, peers: readonly Peer[], notes: Notes) {
    this.#self = self;
    this.#peers = peers;
    this.#notes = notes;
  }

  /** `name` is that of the variable, if the text is its value. */
  text(text: string, origin: Origin, name?: string): string {
    return addressesIn(text, name).reduceRight((rewritten, address) => {
      const peer = this.#peerAt(address);
      if (!peer) this.#noteOutside(address, origin, name);
      return peer ? withPeer(rewritten, address, peer) : rewritten;
    }, text);
  }

  environment(variables: readonly Variable[]): Variable[] {
    const named = variables.flatMap((variable) =>
      addressesIn(variable.text, variable.name).flatMap((address) => {
        const peer = this.#peerAt(address);
        return peer ? { variable, peer, isBare: address.form === 'bare' } : [];
      }),
    );
    const rewritten = variables.map((variable) => {
      const stem = stemOf(variable.name);
      const namesOtherHost = variables.some(
        ({ name, text }) => stemOf(name) === stem && addressesIn(text, name).length > 0,
      );
      const peer =
        named.find((each) => stemOf(each.variable.name) === stem)?.peer ??
        (namesOtherHost ? undefined : this.#peerMeantBy(variable));
      return { ...variable, text: this.#valueOf(variable, peer) };
    });
    const ports = named.flatMap(({ variable, peer, isBare }) =>
      isBare ? this.#missingPorts(variable, peer, variables) : [],
    );
    return [...rewritten, ...ports];
  }

  #valueOf(variable: Variable, peer: Peer | undefined): string {
    const { name, text } = variable;
    const isUnset = /^\{fromEnv:\w+\}$/.test(text);
    if (peer && /PORT$/i.test(name) && name !== 'PORT' && (isUnset || /^\d+$/.test(text)))
      return portText(peer, isUnset ? undefined : Number(text)) ?? text;
    // Redis refuses a password when it has none.
    if (peer?.service.preset && /(PASSWORD|PASSWD|PASS|PWD)$/i.test(name) && (isUnset || isSecret(name, text)))
      return peer.service.preset === 'redis' ? '' : NO_PASSWORD;
    if ((isUnset && namesHost(name)) || /(:\/\/|@)\{fromEnv:\w+\}([:/]\d|\/|$)/.test(text))
      this.#notes.add('outside', variable, 'has no value yet, so the run will connect to whatever address you export.');
    return this.text(text, variable, name);
  }

  #peerAt({ host, port }: Address): Peer | undefined {
    // As with network_mode: host, or an env file that is also used without Docker.
    if (isLoopback(host))
      return this.#peers.find(
        (peer) => peer.name && peer.service !== this.#self && port !== undefined && peer.port === port,
      );
    return this.#peers.find(({ service }) => service.hosts.includes(host));
  }

  /** For a port or a password beside which no host is named. */
  #peerMeantBy({ name, text }: Variable): Peer | undefined {
    const others = this.#peers.filter((peer) => peer.name && peer.service !== this.#self);
    const stem = stemOf(name);
    return (
      others.find((peer) => [peer.name, peer.service.preset].some((each) => each?.toUpperCase() === stem)) ??
      others.find(
        ({ service, port }) =>
          OF_STORE.test(stem) && (text === `${port}` || (service.preset && text === presetPassword(service))),
      )
    );
  }

  /** A host alone means the usual port, which the service then keeps. These let the user do without that. */
  #missingPorts(host: Variable, peer: Peer, variables: readonly Variable[]): Variable[] {
    const text = portText(peer);
    if (peer.service === this.#self || !text || !lacksPort(host.name, variables)) return [];
    const name = host.name.replace(PART, (part) => `${/^_*/.exec(part)?.[0]}PORT`);
    if (name === 'PORT' || name === host.name) return [];
    if (peer.service.preset)
      this.#notes.add(
        'check',
        host,
        `has no port beside it, so port ${peer.port} must be free. If the code reads ${name}, remove services.${peer.name}.port.`,
      );
    return [{ ...host, name, text }];
  }

  #noteOutside({ host, port, form }: Address, origin: Origin, name = ''): void {
    // `1000:1000` and `node:20` are no addresses.
    const looksLikePeer = /^[a-z]/i.test(host) && (port ?? 0) >= 1024;
    if (
      form === 'pair' &&
      !namesHost(name) &&
      !looksLikePeer &&
      !/[a-z]\.[a-z]|^\d+(\.\d+){3}$|^localhost$/i.test(host)
    )
      return;
    if (!isLoopback(host))
      this.#notes.add(
        'outside',
        origin,
        `names ${host}, which the run does not start. Point it at a mock, or remove it.`,
      );
    else if (port !== undefined && form === 'url' && !this.#self.ports.includes(port))
      this.#notes.add('outside', origin, `names port ${port} of this machine, on which the run starts nothing.`);
  }
}

function withPeer(text: string, address: Address, peer: Peer): string {
  const { from, to, form, scheme = '', login = '' } = address;
  const [before, after] = [text.slice(0, from), text.slice(to)];
  const { preset } = peer.service;
  const port = portText(peer, preset ? undefined : address.port);
  const hostAndPort = port === undefined ? LOOPBACK : `${LOOPBACK}:${port}`;
  if (form === 'bare') return LOOPBACK;
  if (form === 'field' && address.port === undefined) return withFields(before, after, peer);
  if (form !== 'url' || !preset) return `${before}${login}${hostAndPort}${after}`;

  const start = before.slice(0, -`${scheme}://`.length);
  if (preset === 'redis')
    return scheme === 'redis' ? `${start}{${peer.name}.url}${after}` : `${before}${hostAndPort}${after}`;
  const user = /^(?:\{fromEnv:\w+\}|[^:@])*/.exec(login)?.[0] ?? '';
  const rest = after.replace(/^([^\s"']*[?&]password=)[^\s&"']*/, `$1${NO_PASSWORD}`);
  const names = postgresNames(peer.service);
  const isWhole = /^postgres(ql)?$/.test(scheme) && !start.endsWith(':') && user === names.user;
  const [path = ''] = /^[^\s?"']*/.exec(rest) ?? [];
  return isWhole && path === `/${names.database}`
    ? `${start}{${peer.name}.url}${rest.slice(path.length)}`
    : `${before}${user && `${user}@`}${hostAndPort}${rest}`;
}

/** For `host=db port=5432`, `Host=db;Port=5432` and `-h db -p 5432`. Of a script, only the command with the host changes. */
function withFields(before: string, after: string, peer: Peer): string {
  const PORT = /((?:^|[\s;])(?:port ?= ?|-p |--port[ =]))(\d+)/i;
  const isOption = /(?:^|\s)(-h |--host[ =])$/.test(before);
  const ends = isOption ? /[&|;\n]/ : /[&|\n]/;
  const [head = '', tail = ''] = [before.split(ends).at(-1), after.split(ends)[0]];
  const text = `${head}${LOOPBACK}${tail}`;
  const port = portText(peer);
  const option = before.endsWith('-h ') ? ' -p ' : ' --port ';
  const field = isOption ? option : text.includes(';') ? ';Port=' : ' port=';
  const placed = PORT.test(text)
    ? text.replace(PORT, (_, key: string, written: string) => key + portText(peer, Number(written)))
    : `${head}${LOOPBACK}${port ? field + port : ''}${tail}`;
  const password = /((?:^|[\s;"'])(?:(?:pg)?password|pwd) ?= ?)(?:'[^']*'|"[^"]*"|[^\s;"']*)/i;
  const own = peer.service.preset === 'postgres' ? placed.replace(password, `$1${NO_PASSWORD}`) : placed;
  return before.slice(0, before.length - head.length) + own + after.slice(tail.length);
}
