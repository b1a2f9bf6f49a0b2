import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { processTable } from '#harness/worlds/os/process-table';

/** An environment for a command, by which everything that it starts, and every temporary file, can be found. */
export function traced(dir) {
  const [trace, TMPDIR] = [randomUUID(), join(dir, 'tmp')];
  mkdirSync(TMPDIR, { recursive: true });
  const processes = () =>
    processTable.rows(() => false).filter(({ pid }) => processTable.variable(pid, 'TEST_TRACE') === trace);
  return {
    env: { TEST_TRACE: trace, TMPDIR },
    processes,
    /** There is no event for the exit of a process that is not our child. */
    async leftovers() {
      const left = () => [...processes().map(({ name }) => name), ...readdirSync(TMPDIR)];
      for (let round = 0; round < 500 && left().length > 0; round++) await sleep(10);
      return left();
    },
  };
}
