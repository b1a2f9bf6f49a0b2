import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { removePidFiles } from '#harness/commands/check/pid-files';
import { History } from '#harness/core/history/history';
import { exits, starts } from '../support/history.js';

const history = new History();
const said = { type: 'logged', atMs: 1, generation: 1, line: 'A server is already running. Check run/server.pid.' };
for (const event of [...starts(0), said, exits(2, 1)]) history.add(event);

const FILES = {
  'app.pid': '101\n',
  'run/server.pid': '101',
  'run/given.pid': '101',
  'another.pid': '4242',
  'pids.log': '101\n102\n',
  count: '101',
};

function leftAfter(folder: string, sinceEpochMs: number): string[] {
  mkdirSync(join(folder, 'run'));
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, name), text);
  symlinkSync('count', join(folder, 'link.pid'));
  removePidFiles([history], ['server', '--pid=run/given.pid'], folder, sinceEpochMs);
  return readdirSync(folder, { recursive: true }).sort();
}

t.test("only a pid file that holds the id of one of the check's processes is removed", async (t) => {
  t.same(leftAfter(t.testdir(), Date.now() - 60_000), ['another.pid', 'count', 'link.pid', 'pids.log', 'run']);
});

t.test('a file from before the check stays', async (t) => {
  t.same(leftAfter(t.testdir(), Date.now() + 60_000), [...Object.keys(FILES), 'link.pid', 'run'].sort());
});
