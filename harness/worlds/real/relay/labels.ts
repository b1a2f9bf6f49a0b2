/** Names an exchange by its first bytes, for a person to read. Values are left out, so that each request gets the same name. */

import { withoutIds } from '../without-ids.js';

const READ_BYTES = 16_384;
const MOST_PARTS = 4;
/** Commands that are sent together leave the same state, so a long pipeline has no more to try. */
const MOST_PIPELINED = 8;

/** The request to begin TLS, and version 3 of the protocol. */
const POSTGRES_OPENINGS = [80_877_103, 196_608];
const POSTGRES_GOODBYE = 'X';
/** These take a password or a value, where other commands take a key. */
const REDIS_WITHOUT_KEY = /^(AUTH|HELLO|ECHO|PING|SELECT|CLIENT|CONFIG|SCRIPT)$/;
const SQL_VERB =
  /^(SELECT|INSERT|UPDATE|DELETE|MERGE|BEGIN|START|COMMIT|ROLLBACK|WITH|SET|CALL|LOCK|SAVEPOINT|RELEASE)\b/i;

/** A label for each step in the bytes. Undefined if they begin no message that is known, and so may continue one. */
export type Labeller = (bytes: Buffer) => readonly string[] | undefined;

/** For one connection. */
export function labeller(): Labeller {
  const prepared = new Map<string, string>();
  let protocol: 'postgres' | 'tls' | undefined;
  return (bytes) => {
    if (protocol !== 'tls' && bytes[0] === 0x16 && bytes[1] === 3) protocol = 'tls';
    if (protocol === 'tls') return undefined;
    if (
      bytes.length >= 8 &&
      bytes.readUInt32BE() === bytes.length &&
      POSTGRES_OPENINGS.includes(bytes.readUInt32BE(4))
    ) {
      protocol = 'postgres';
      return ['connect'];
    }
    if (protocol === 'postgres') return ofPostgres(bytes, prepared);
    const text = bytes.toString('latin1', 0, READ_BYTES);
    return ofHttp(text) ?? ofRedis(text);
  };
}

/** For bytes that begin a turn, in a protocol that has no label of its own. */
export function plainLabel(bytes: Buffer): string {
  if (bytes[1] === 3 && (bytes[0] ?? 0) >= 0x14 && (bytes[0] ?? 0) <= 0x17) return 'encrypted message';
  const text = bytes.toString('latin1', 0, READ_BYTES);
  const { 0: word = '', index = Infinity } = /[A-Za-z]{3,}\w*/.exec(text) ?? {};
  if (index > 32 || withoutIds(word) !== word) return 'message';
  return SQL_VERB.test(word) ? ofSql(text.slice(index)) : word;
}

function joined(parts: readonly string[]): string {
  const distinct = parts.filter((part, index) => part !== parts[index - 1]);
  return distinct.slice(0, MOST_PARTS).join(', ') + (distinct.length > MOST_PARTS ? ', …' : '');
}

function ofHttp(text: string): string[] | undefined {
  const [, method, path = ''] = /^([A-Z]+) ([^\s?]+)\S* HTTP\/1/.exec(text) ?? [];
  return method ? [`${method} ${withoutIds(path)}`] : undefined;
}

/** Which commands share a packet is chance, so each is a step, except in a transaction. */
function ofRedis(text: string): string[] | undefined {
  const commands = /^[A-Z]+( .*)?\r\n$/.test(text) ? [text.match(/"(\\.|[^"\\])*"|\S+/g) ?? []] : redisCommands(text);
  const labels = commands.map(([first = '', second, count, firstKey]) => {
    const name = first.toUpperCase().replace(/[^\w.]/g, '?');
    const key = /^(EVAL|FCALL)/.test(name) ? Number(count) > 0 && firstKey : !REDIS_WITHOUT_KEY.test(name) && second;
    // Scripts that share their first key are told apart by their digests.
    return [name, name === 'EVALSHA' && second?.slice(0, 7), key && withoutIds(key)].filter(Boolean).join(' ');
  });
  if (labels.length === 0) return undefined;
  return labels.includes('MULTI') ? [joined(labels.slice(labels.indexOf('MULTI')))] : labels.slice(0, MOST_PIPELINED);
}

/** The commands that begin in this text, each as far as the text goes. */
function redisCommands(text: string): string[][] {
  const header = /([*$])(\d+)\r\n/y;
  const commands: string[][] = [];
  for (let match = header.exec(text); match; match = header.exec(text)) {
    if (match[1] === '*') commands.push([]);
    else {
      commands.at(-1)?.push(text.slice(header.lastIndex, header.lastIndex + Number(match[2])));
      header.lastIndex += Number(match[2]) + 2;
    }
  }
  return commands.filter(({ length }) => length > 0);
}

function ofPostgres(bytes: Buffer, prepared: Map<string, string>): string[] | undefined {
  const [run, parsed]: [string[], string[]] = [[], []];
  for (let at = 0; at + 5 <= bytes.length; at += 1 + Math.max(4, bytes.readUInt32BE(at + 1))) {
    const type = String.fromCharCode(bytes[at] ?? 0);
    // A length begins with a zero byte, which tells a message from the rest of a long one.
    if (!/[A-Za-z]/.test(type) || bytes[at + 1] !== 0) break;
    const [first = '', second = ''] = bytes.toString('latin1', at + 5, at + READ_BYTES).split('\0', 2);
    if (type === POSTGRES_GOODBYE && at === 0) return [];
    if (type === 'p') run.push('log in');
    if (type === 'Q') run.push(ofSql(first));
    if (type === 'B') run.push(prepared.get(second) ?? 'a prepared statement');
    if (type !== 'P') continue;
    prepared.set(first, ofSql(second));
    parsed.push(`prepare ${prepared.get(first)}`);
  }
  const label = joined(run) || joined(parsed);
  return label ? [label] : undefined;
}

/** "INSERT INTO orders": the verb and the first table of each statement. */
function ofSql(sql: string): string {
  const statements = sql.replace(/'[^']*'|--.*|\/\*[\s\S]*?\*\//g, ' ').split(';');
  const labels = statements.flatMap((statement) => {
    const words = statement.replace(/["`]/g, '');
    const [, verb = ''] = /^\s*(\w+)/.exec(words) ?? [];
    const [, change, changed] =
      /\b(INSERT\s+INTO|DELETE\s+FROM|(?<!(?:FOR|KEY|DO)\s+)UPDATE)\s+([\w.]+)/i.exec(words) ?? [];
    if (change) return `${change.toUpperCase().replace(/\s+/, ' ')} ${withoutIds(changed ?? '')}`;
    const [, table] = /\bFROM\s+([\w.]+)/i.exec(words) ?? [];
    return verb === '' ? [] : `${verb.toUpperCase()}${table ? ` FROM ${withoutIds(table)}` : ''}`;
  });
  return joined(labels) || 'an empty query';
}
