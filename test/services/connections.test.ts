import t from 'tap';
import { worldSpecOf } from '#harness/kinds/experiment/experiment';
import { server } from '../support/cli.js';
import { experimentOf, playAndJudge } from '../support/experiment.js';
import { needs } from '../support/programs.js';
import { blame } from '../support/shop.js';

const REDIS = needs('redis-server');
const PUT = { method: 'PUT', path: '/{id}' };
const entries = (env, faults, load = { requests: 3, interval: '10ms', sequential: true, ...PUT }) => ({
  services: { db: { preset: 'redis' } },
  worker: { command: [process.execPath, server('entries.mjs')], env: { REDIS_URL: '{db.url}', ...env } },
  load,
  faults,
});
const play = (...args) => playAndJudge(entries(...args), 'real');
const codes = ({ findings }) => findings.map(({ code }) => code);

t.test('a stall holds every connection for its time, and a worker with no timeout hangs', REDIS, async (t) => {
  const load = [
    { burst: 1, ...PUT },
    { burst: 2, start: 'settled', after: '50ms', timeout: '600ms', ...PUT },
    { burst: 1, start: 'settled', after: '1s', ...PUT },
  ];
  const faults = [{ do: 'stall', service: 'db', for: '1s', when: { answered: 1 } }];
  const patient = await play({ FORM: 'patient' }, faults, load);
  t.same(
    [blame(patient), codes(patient), patient.metrics.answered],
    [[[2, 'service-stall', 'db']], ['hangs-with-service'], 2],
  );
  t.same(patient.eventsOf('step'), [], 'no step is recorded');
  const timely = await play({}, faults, load.with(1, { ...load[1], timeout: '5s' }));
  t.same([timely.metrics.rejected, codes(timely)], [2, []]);
});

t.test('a cut resets the connections, and the exit that follows is put down to it', REDIS, async (t) => {
  const run = await play({ FORM: 'fragile' }, [{ do: 'cut', service: 'db', when: { answered: 1 } }]);
  t.same(codes(run), ['exits-with-service']);
  t.match(run.eventsOf('connections-cut'), [{ service: 'db', connections: 1 }]);
});

t.test('a cut does nothing for a worker that does not use the address it was given', REDIS, async (t) => {
  const settings = entries({}, [{ do: 'cut', service: 'db', when: { answered: 1 } }]);
  const run = await playAndJudge({ ...settings, worker: { command: [process.execPath, server('echo.mjs')] } }, 'real');
  t.match(run, { verdict: 'inconclusive', reason: /no connection to db/ });
});

t.test(
  'a step that never comes is inconclusive, and a stop at one lets the request finish its step',
  REDIS,
  async (t) => {
    const at = (fault, step) => play({ FORM: 'apart' }, [{ ...fault, when: { step } }]);
    t.match(await at({ do: 'kill' }, { after: 'db: SADD debit' }), {
      verdict: 'inconclusive',
      reason: /never got to the step "db: SADD debit"/,
    });
    const signalled = await at({ do: 'signal', signal: 'SIGCONT' }, { before: 'db: SADD credits', request: 2 });
    const [fired] = signalled.eventsOf('fault-fired');
    t.equal(signalled.eventsOf('sent').filter(({ atMs }) => atMs < fired.atMs).length, 2);
    t.equal(signalled.metrics.answered, 3);
  },
);

t.test('there is a relay only where a fault needs one', async (t) => {
  const relayed = (faults) => {
    const settings = entries({}, faults);
    return worldSpecOf(experimentOf({ ...settings, services: { ...settings.services, cache: { preset: 'redis' } } }))
      .relayed;
  };
  t.same(relayed([{ do: 'kill', service: 'db', when: { at: '1s' } }]), []);
  t.same(relayed([{ do: 'cut', service: 'cache', when: { at: '1s' } }]), ['cache']);
  t.same(relayed([{ do: 'kill', when: { step: { after: 'db: GET a' } } }]), ['db', 'cache']);
});

t.test('a fault at a step that cannot work is refused at its place', async (t) => {
  for (const [fault, message] of [
    [{ do: 'cut', when: { at: '1s' } }, /faults\[0\]\.do: "cut" acts on the connections to a service/],
    [{ do: 'stall', service: 'db', when: { at: '1s' } }, /"stall" needs "for"/],
    [{ do: 'kill', when: { step: { after: 'bd: COMMIT' } } }, /when\.step\.after: there is no service "bd"/],
    [{ do: 'kill', when: { step: { after: 'COMMIT' } } }, /such as "db: COMMIT"/],
    [{ do: 'kill', when: { step: {} } }, /when\.step: names no step/],
    [{ do: 'cut', when: { step: { after: 'disk: write a' } } }, /cannot come at a change to a file/],
  ])
    t.throws(() => experimentOf(entries({}, [fault])), message);
});
