/** Looks for state that the worker keeps outside the run's folder and its services. */

import { lstatSync, readdirSync, readlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { EventFields } from '../../../core/history/events.js';
import { listProc, readProc } from '../../os/proc.js';
import { peerPortsOf } from '../../os/sockets.js';
import { mayBeState } from '../state-files.js';
import type { OwnState } from './messages.js';

const MOST_NAMED = 5;
const MOST_ENTRIES = 2000;
const ACCESS_MODE = 0o3;
/** Other programs write in the working folder too, so a file that is not open counts only under such a name. */
const NAME_OF_STATE = /\.(db|sqlite3?|rdb|aof|pid|lock)(-wal|-journal)?$|(^|\/)(data|db|state|storage)[/.]/;
const FOLDER_OF_STATE = /^\.?(data|db|state|storage)$/;
/** The times of files advance in ticks. */
const SAME_CHANGE_MS = 10;
const NOT_SEARCHED = /^(\.|node_modules$|venv$|vendor$|results$|runs$)/;

export function stateElsewhere(pids: readonly number[], own: OwnState): EventFields['state-surveyed'] {
  const { cwd, folders, ports, sinceEpochMs } = own;
  const isElsewhere = (path: string): boolean =>
    mayBeState(path) && !folders.some((folder) => path.startsWith(`${folder}/`));
  const files = cwd === undefined ? [] : [...pids.flatMap(openForWriting), ...changedIn(cwd, sinceEpochMs)];
  const shown = (path: string): string => (cwd && path.startsWith(`${cwd}/`) ? relative(cwd, path) : path);
  return {
    files: [...new Set(files.filter(isElsewhere))].slice(0, MOST_NAMED).map(shown),
    ports: peerPortsOf(pids).filter((port) => !ports.includes(port)),
    folders:
      cwd === undefined
        ? []
        : foldersOfState(cwd)
            .filter((folder) => isElsewhere(`${folder}/`) && lostAFile(folder, sinceEpochMs))
            .map(shown),
  };
}

const foldersOfState = (cwd: string): string[] => [
  cwd,
  ...unlessUnreadable(() => readdirSync(cwd)).flatMap((name) => (FOLDER_OF_STATE.test(name) ? join(cwd, name) : [])),
];

/** A lock that is held only through the start leaves no other trace than a change to its folder that no new file explains. */
function lostAFile(folder: string, sinceEpochMs: number): boolean {
  const [changedMs = 0, ...bornMs] = unlessUnreadable(() => {
    const { mtimeMs, birthtimeMs } = lstatSync(folder);
    return [mtimeMs, birthtimeMs, ...readdirSync(folder).map((name) => lstatSync(join(folder, name)).birthtimeMs)];
  });
  return changedMs >= sinceEpochMs && bornMs.every((each) => each < changedMs - SAME_CHANGE_MS);
}

function openForWriting(pid: number): string[] {
  return listProc(`${pid}/fd`).flatMap((fd) => {
    const flags = Number.parseInt(/^flags:\s*(\d+)/m.exec(readProc(`${pid}/fdinfo/${fd}`))?.[1] ?? '0', 8);
    if (fd <= 2 || (flags & ACCESS_MODE) === 0) return [];
    return unlessUnreadable(() => {
      const path = readlinkSync(`/proc/${pid}/fd/${fd}`);
      return lstatSync(path).isFile() ? [path] : [];
    });
  });
}

/** The nearest folders first. */
function changedIn(cwd: string, sinceEpochMs: number): string[] {
  const [folders, changed]: [string[], string[]] = [[cwd], []];
  let seen = 0;
  for (const folder of folders) {
    for (const entry of unlessUnreadable(() => readdirSync(folder, { withFileTypes: true }))) {
      if (++seen > MOST_ENTRIES) return changed;
      const path = join(folder, entry.name);
      if (entry.isDirectory() && !NOT_SEARCHED.test(entry.name)) folders.push(path);
      else if (entry.isFile() && NAME_OF_STATE.test(relative(cwd, path)))
        changed.push(...unlessUnreadable(() => (lstatSync(path).mtimeMs >= sinceEpochMs ? [path] : [])));
    }
  }
  return changed;
}

function unlessUnreadable<Item>(read: () => Item[]): Item[] {
  try {
    return read();
  } catch {
    return [];
  }
}
