import { mkdirSync } from 'node:fs';
import { execa } from 'execa';
import type { KeeperSetup } from './messages.js';

const CLEAN_UP_TIMEOUT_MS = 2000;

export function makeServiceFolders({ serviceFolders }: KeeperSetup): void {
  for (const { dir } of serviceFolders) mkdirSync(dir, { mode: 0o700 });
}

/** For the time when the run's processes are gone, and its folder is still there. */
export async function cleanUpServices({ serviceFolders }: KeeperSetup): Promise<void> {
  for (const { cleanUp: [file, ...args] = [] } of serviceFolders)
    if (file) await execa(file, args, { stdio: 'ignore', reject: false, timeout: CLEAN_UP_TIMEOUT_MS });
}
