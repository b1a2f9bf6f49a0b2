import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import t from 'tap';
import { exitdrill, project, unwrapped } from '../support/cli.js';

t.test('a service keeps the port that it is given, unless another process has it', async (t) => {
  const holder = createServer().listen(0, '127.0.0.1');
  t.teardown(() => holder.close());
  await once(holder, 'listening');
  const { port } = holder.address() as AddressInfo;
  const experiment = JSON.stringify({
    services: { pay: { command: ['node', '-e', `require('net').createServer().listen(${port}, '127.0.0.1')`], port } },
    prepare: { command: ['test', '{pay.port}', '=', `${port}`] },
    worker: { fixture: {} },
    load: { burst: 1 },
  });
  const dir = project(t, experiment, { 'y.yaml': experiment });
  const refused = await exitdrill(dir, ['run', 'x']);
  t.equal(refused.exitCode, 2);
  t.match(unwrapped(refused.all), `services.pay.port: port ${port} is already in use`);

  await once(holder.close(), 'close');
  const { exitCode, all } = await exitdrill(dir, ['run', 'x', 'y.yaml', '--parallel', '2']);
  t.equal(exitCode, 0, all);
});
