/** Reads files as the records that they hold, so that two files with the same records are alike whatever their bytes. */

import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { gunzipSync } from 'node:zlib';
import { execaSync } from 'execa';
import { LIMITS } from '../../../core/config/limits.js';
import { recordsIn } from '../../../core/primitives/records.js';
import type { Content, Contents } from '../../../core/world/data.js';
import { asText, type Listing } from '../trace/listing.js';
import { isSqlite, SQLITE_SIDE_FILES, sqliteTables } from './sqlite.js';

type Read = Omit<Content, 'digest'>;

const MOST_UNPACKED_BYTES = 2 * LIMITS.dataBytes;

const digestOf = (parts: readonly (Buffer | string)[]): string =>
  parts.reduce((hash, part) => hash.update(part).update('\n'), createHash('sha256')).digest('hex');

export class ContentReader {
  readonly #workDir: string;
  /** By the digest of the bytes, since most files are the same in every round. Each is listed under what follows its path. */
  readonly #known = new Map<string, ReadonlyMap<string, Content>>();

  constructor(workDir: string) {
    this.#workDir = workDir;
  }

  read(listing: Listing): Contents {
    const bytesAt = (path: string): Buffer | undefined => {
      const entry = listing.get(path);
      return entry?.kind === 'symlink'
        ? Buffer.from(`a link to ${asText(entry.target)}`)
        : entry?.kind === 'file'
          ? entry.bytes
          : undefined;
    };
    const contents = new Map<string, Content>();
    for (const path of listing.keys()) {
      const bytes = bytesAt(path);
      if (!bytes) continue;
      const sideFiles = isSqlite(bytes) ? SQLITE_SIDE_FILES.map((ending) => bytesAt(path + ending)) : [];
      for (const [part, content] of this.#partsOf(bytes, sideFiles)) contents.set(asText(path) + part, content);
    }
    return contents;
  }

  #partsOf(bytes: Buffer, sideFiles: readonly (Buffer | undefined)[]): ReadonlyMap<string, Content> {
    const key = digestOf([bytes, ...sideFiles.map((each) => each ?? '')]);
    const known = this.#known.get(key);
    if (known) return known;
    const read = this.#decode(bytes, sideFiles);
    const parts = new Map(
      read.map(([part, each]) => [
        part,
        { ...each, digest: (each.unread ?? each.damage) ? key : digestOf(each.lines) },
      ]),
    );
    this.#known.set(key, parts);
    return parts;
  }

  #decode(bytes: Buffer, sideFiles: readonly (Buffer | undefined)[] = []): (readonly [part: string, Read])[] {
    if (isSqlite(bytes)) return sqliteTables(bytes, sideFiles, this.#workDir);
    if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return [['', isTar(bytes) ? readTar(bytes) : readPlain(bytes)]];
    let unpacked: Buffer;
    try {
      unpacked = gunzipSync(bytes, { maxOutputLength: MOST_UNPACKED_BYTES });
    } catch (error) {
      return [['', error instanceof RangeError ? readPlain(bytes) : { lines: [], damage: (error as Error).message }]];
    }
    return this.#decode(unpacked);
  }
}

function readPlain(bytes: Buffer): Read {
  if (!bytes.includes(0)) return { lines: recordsIn(bytes.toString(isUtf8(bytes) ? 'utf8' : 'latin1')) };
  return { lines: [`${bytes.length} bytes, ${digestOf([bytes]).slice(0, 12)}`], bytes: bytes.length };
}

const isTar = (bytes: Buffer): boolean => bytes.toString('latin1', 257, 262) === 'ustar';

/** The names of the members, then what they hold. Their times and owners are left out, and nothing is unpacked to disk. */
function readTar(input: Buffer): Read {
  const [names, members] = ['-tf', '-xOf'].map((flags) =>
    execaSync('tar', [flags, '-'], { input, encoding: 'buffer', reject: false, maxBuffer: MOST_UNPACKED_BYTES }),
  );
  if (!names || !members || names.exitCode === undefined) return readPlain(input);
  if (names.failed) return { lines: [], damage: Buffer.from(names.stderr).toString().split('\n')[0] };
  return { lines: [names, members].flatMap(({ stdout }) => readPlain(Buffer.from(stdout)).lines) };
}
