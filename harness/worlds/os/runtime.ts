/** Tells from /proc what runs a server, so that a fix can be given in its language. */
import { readlinkSync } from 'node:fs';
import { basename } from 'node:path';
import type { Runtime } from '../../core/history/events.js';
import { startOf } from './files.js';
import { readProc } from './proc.js';

const BY_EXECUTABLE: readonly (readonly [RegExp, Runtime])[] = [
  [/^node(js)?$/, 'Node'],
  [/^(python|pypy)/, 'Python'],
  [/^uwsgi/, 'uWSGI'],
  [/^ruby/, 'Ruby'],
  [/^java$/, 'Java'],
  [/^nginx/, 'nginx'],
];
/** The type and the name of the ELF note that holds a Go build id. The linker puts the note near the start. */
const GO_NOTE = Buffer.from('\x04\0\0\0Go\0\0');

export function runtimeOf(pid: number): Runtime | undefined {
  try {
    const executable = basename(readlinkSync(`/proc/${pid}/exe`));
    const runtime = BY_EXECUTABLE.find(([pattern]) => pattern.test(executable))?.[1];
    if (runtime === 'Node') return nodeFrameworkOf(pid) ?? runtime;
    if (runtime === 'Python') return pythonServerOf(pid) ?? runtime;
    return runtime ?? (startOf(`/proc/${pid}/exe`).includes(GO_NOTE) ? 'Go' : undefined);
  } catch {
    // The process has gone, or is another user's, or there is no /proc.
    return undefined;
  }
}

function nodeFrameworkOf(pid: number): Runtime | undefined {
  if (/^next-server|[/\0]next\0(start|dev)\b/.test(readProc(`${pid}/cmdline`))) return 'Next.js';
  return readProc(`${pid}/cwd/package.json`).includes('"@nestjs/core"') ? 'NestJS' : undefined;
}

/** The name is that of the script or the module, or begins the title that gunicorn gives its processes. */
function pythonServerOf(pid: number): Runtime | undefined {
  const commandLine = readProc(`${pid}/cmdline`);
  return (['gunicorn', 'uvicorn'] as const).find((name) => new RegExp(`(^|[/\0])${name}[\0:]`).test(commandLine));
}
