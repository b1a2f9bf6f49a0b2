/** Reads what `strace -f -ttt -yy -xx` writes. Every string in it is hexadecimal, so none holds a comma or a bracket. */

export interface Call {
  readonly thread: number;
  /** On the wall clock. */
  readonly wallMs: number;
  readonly name: string;
  readonly args: readonly string[];
}

/** A call is seen as it begins, which is before it has any effect, and again once it has succeeded. */
export type Sighting =
  (Call & { readonly phase: 'began' }) | (Call & { readonly phase: 'succeeded'; readonly result: string });

const HEAD = /^(\d+) +(\d+\.\d+) (?:(\w+)\(|<\.\.\. (\w+) resumed>)/;
const UNFINISHED = ' <unfinished ...>';

export class CallReader {
  /** By thread: the call that has not returned, or that was killed before its result was known. */
  readonly #underWay = new Map<number, Call & { readonly text: string }>();
  #tail = '';
  #tailWasSeen = false;

  get underWay(): Call[] {
    return [...this.#underWay.values()];
  }

  read(chunk: string): Sighting[] {
    const lines = (this.#tail + chunk).split('\n');
    this.#tail = lines.pop() ?? '';
    const sightings = lines.flatMap((line) => {
      const ofLine = this.#readLine(line).slice(this.#tailWasSeen ? 1 : 0);
      this.#tailWasSeen = false;
      return ofLine;
    });
    // A call's effect can be seen outside while its line still lacks the result.
    const [began] = this.#tailWasSeen || !HEAD.exec(this.#tail)?.[3] ? [] : this.#readLine(this.#tail + UNFINISHED);
    if (!began || !hasDestinationAndData(began)) return sightings;
    this.#tailWasSeen = true;
    return [...sightings, began];
  }

  #readLine(line: string): Sighting[] {
    const [head, id, seconds, begun, resumed] = HEAD.exec(line) ?? [];
    if (head === undefined) return [];
    const thread = Number(id);
    const rest = line.slice(head.length);
    const equals = rest.endsWith(UNFINISHED) ? -1 : rest.lastIndexOf(' = ');
    const [own, result] =
      equals < 0 ? [rest, '?'] : [rest.slice(0, equals).trimEnd().slice(0, -1), rest.slice(equals + 3)];
    const text = (resumed ? (this.#underWay.get(thread)?.text ?? '') : '') + own.replace(UNFINISHED, '');
    const call = { thread, wallMs: Number(seconds) * 1000, name: begun ?? resumed ?? '', args: split(text) };
    if (/^\?(?! ERESTART)/.test(result)) this.#underWay.set(thread, { ...call, text });
    else this.#underWay.delete(thread);
    return [
      ...(begun ? [{ ...call, phase: 'began' as const }] : []),
      ...(/^\d/.test(result) ? [{ ...call, phase: 'succeeded' as const, result }] : []),
    ];
  }
}

/** strace writes a long line in pieces. An argument is whole once another follows it. */
const hasDestinationAndData = ({ name, args }: Call): boolean =>
  args.length > ({ sendmmsg: 1, splice: 3, copy_file_range: 3 }[name] ?? 2);

function split(text: string): string[] {
  const args: string[] = [];
  let [depth, from] = [0, 0];
  for (const { 0: mark, index } of text.matchAll(/[[({})\],]/g)) {
    if (mark !== ',') depth += '[({'.includes(mark) ? 1 : -1;
    else if (depth === 0) {
      args.push(text.slice(from, index).trim());
      from = index + 1;
    }
  }
  return [...args, text.slice(from).trim()];
}

const decode = (escaped: string): Buffer => Buffer.from(escaped.replaceAll('\\x', ''), 'hex');

/** All the strings of an argument, joined: one buffer, or those of a vector. */
export const bytesIn = (arg = ''): Buffer =>
  Buffer.concat(arg.split('"').flatMap((part, index) => (index % 2 === 1 ? decode(part) : [])));

/** A path is held as Latin-1, one character to a byte, since a file's name need not be UTF-8. */
export const pathIn = (arg?: string): string => bytesIn(arg).toString('latin1');

/** Reads `3<…>`, `0x3` and `[3]`. NaN for NULL. */
export const numberIn = (arg = ''): number => Number(/^\[?(-?(?:0x[\da-f]+|\d+))/.exec(arg)?.[1]);

export interface NamedFile {
  readonly path: string;
  /** The file no longer has that name. */
  readonly deleted: boolean;
}

/** What a descriptor stands for, unless that is a socket, a pipe or a device. */
export function fileIn(arg = ''): NamedFile | undefined {
  const [, escaped, mark] = /^\w+<(\\x2f[\\x\da-f]*)>(\(deleted\))?/.exec(arg) ?? [];
  if (escaped === undefined) return undefined;
  const named = decode(escaped).toString('latin1');
  const path = named.replace(/ \(deleted\)$/, '');
  return { path, deleted: mark !== undefined || path !== named };
}

/** The ports of a TCP connection. `unknown`: a socket that strace could not look up. */
export function connectionIn(arg = ''): { readonly local: number; readonly remote: number } | 'unknown' | undefined {
  const [, local, remote] = /^\d+<TCP(?:v6)?:\[.*:(\d+)->.*:(\d+)\]>/.exec(arg) ?? [];
  if (local !== undefined) return { local: Number(local), remote: Number(remote) };
  return /^\d+<(TCP|socket:)/.test(arg) ? 'unknown' : undefined;
}
