import { execa } from 'execa';

/** A loop ends by itself after this long, or as soon as its parent has gone. */
const LONGEST_MS = 45 * 60_000;

const LOOP = `
const [parent, endMs] = [process.ppid, Date.now() + ${LONGEST_MS}];
console.log('spinning');
while (Date.now() < endMs && process.ppid === parent) for (let i = 0; i < 1e7; i++);`;

/**
 * Does the work beside busy loops. Each has a session of its own, as other jobs on a shared runner would: the kernel
 * shares the cores out by session, and loops in one session would together weigh no more than one.
 */
export async function besideBusyLoops<Result>(count: number, work: () => Promise<Result>): Promise<Result> {
  const loops = Array.from({ length: count }, () =>
    execa(process.execPath, ['-e', LOOP], { detached: true, reject: false }),
  );
  try {
    await Promise.all(loops.map(({ stdout }) => new Promise((resolve) => stdout.once('data', resolve))));
    return await work();
  } finally {
    for (const loop of loops) loop.kill('SIGKILL');
    await Promise.all(loops);
  }
}
