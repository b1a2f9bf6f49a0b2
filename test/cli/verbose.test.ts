import t from 'tap';
import { exitdrill, project, unwrapped } from '../support/cli.js';

t.test('only --verbose speaks of the load on the machine, for a new run and a stored one', async (t) => {
  const dir = project(t, { worker: { fixture: {} }, load: { burst: 1 } });
  const NOISE = /Load on the machine: x (The machine was (not )?busy|How busy)/;
  const output = async (...args) => unwrapped((await exitdrill(dir, args)).stdout);
  t.match(await output('run', '--verbose'), NOISE);
  t.match(await output('report', '--verbose'), NOISE);
  t.notMatch(await output('report'), /Load on the machine|half second/);
  t.equal(JSON.parse(await output('report', '--verbose', '--json')).verdict, 'pass');
});

t.test('a setting that is not shown is called hidden', async (t) => {
  const dir = project(t, { worker: { fixture: {} }, load: { burst: 1 } });
  const header = ['--set', 'load.headers.X-Shop=a private name'];
  await exitdrill(dir, ['accept', '--sim']);
  const { stdout } = await exitdrill(dir, ['run', '--sim', ...header]);
  t.match(unwrapped(stdout), /With load\.headers\.X-Shop=\[hidden #[\da-f]{8}\]/);
  t.notMatch(stdout, /digest|private name/);
});
