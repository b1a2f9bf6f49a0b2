/** Reads the rows of an SQLite database with the sqlite3 shell, from a copy, since opening a database may change it. */

import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { groups } from 'd3-array';
import { execaSync } from 'execa';
import type { Content } from '../../../core/world/data.js';
import { findProgram } from '../../os/programs.js';

type Part = readonly [part: string, Omit<Content, 'digest'>];

interface Column {
  readonly table: string;
  readonly name: string;
  readonly type: string;
  readonly pk: number;
}

/** What these hold belongs to the database. */
export const SQLITE_SIDE_FILES = ['-wal', '-journal'];

export const isSqlite = (bytes: Buffer): boolean => bytes.toString('latin1', 0, 16) === 'SQLite format 3\0';

/** The rows of a virtual table are in ordinary ones, in a form that depends on the order of the writes. */
const COLUMNS = `
  SELECT t.name AS "table", c.name, c.type, c.pk FROM sqlite_master t, pragma_table_info(t.name) c
  WHERE t.type = 'table' AND t.name NOT GLOB 'sqlite_*' AND t.rootpage > 0 AND NOT EXISTS (
    SELECT 1 FROM sqlite_master v WHERE v.type = 'table' AND v.rootpage = 0 AND t.name GLOB v.name || '_*')`;

const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;

class Damage extends Error {}

export function sqliteTables(bytes: Buffer, sideFiles: readonly (Buffer | undefined)[], workDir: string): Part[] {
  const program = findProgram('sqlite3');
  if (!program) return [['', { lines: [], unread: 'install the package sqlite3' }]];
  const file = join(workDir, 'copy');
  const rowsOf = <Row>(input: string): Row[] => {
    const flags = ['-init', '/dev/null', '-batch', '-bail', '-json'];
    const { failed, stdout, stderr } = execaSync(program, [...flags, file], {
      input: `${input};`,
      reject: false,
      maxBuffer: 2 ** 29,
    });
    if (failed) throw new Damage(stderr.split('\n')[0]);
    return JSON.parse(stdout || '[]');
  };
  mkdirSync(workDir);
  try {
    writeFileSync(file, bytes);
    for (const [index, side] of sideFiles.entries()) if (side) writeFileSync(file + SQLITE_SIDE_FILES[index], side);
    return groups(rowsOf<Column>(COLUMNS), ({ table }) => table).map(([table, columns]) => {
      const values = withoutRowId(columns).map(({ name }) => `quote(${quoted(name)})`);
      const rows = rowsOf<{ line: string }>(`SELECT ${values.join(" || ', ' || ")} AS line FROM ${quoted(table)}`);
      return [` (table ${table})`, { lines: rows.map(({ line }) => line) }];
    });
  } catch (error) {
    if (error instanceof Damage) return [['', { lines: [], damage: error.message }]];
    throw error;
  } finally {
    rmSync(workDir, { recursive: true, force: true });
  }
}

/** A row that is deleted and inserted again may get another number. */
function withoutRowId(columns: readonly Column[]): readonly Column[] {
  const [key, ...more] = columns.filter(({ pk }) => pk > 0);
  const isRowId = key?.type.toUpperCase() === 'INTEGER' && more.length === 0 && columns.length > 1;
  return isRowId ? columns.filter((column) => column !== key) : columns;
}
