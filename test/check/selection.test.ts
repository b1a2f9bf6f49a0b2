import t from 'tap';
import { selectDrills } from '#harness/commands/check/selection';
import { suggestions } from '#harness/commands/check/suggestions';

const drill = (name, group, more = {}) => ({ name, group, description: name, spec: () => ({}), ...more });
const optional = (name, key, example) =>
  drill(name, 'stop', { option: { given: (target) => target[key], usage: `--${key}`, example, tries: name } });

const CONTROL = drill('control', 'running');
const DRILLS = [
  CONTROL,
  drill('late', 'start', { variants: ({ services = [] }) => services.map((name) => drill(`late-${name}`, 'start')) }),
  drill('plain', 'stop'),
  drill('crash', 'crash'),
  drill('crash-main', 'crash'),
  optional('stream', 'stream'),
];
const TARGET = { services: ['db', 'cache'] };
const namesOf = (options) => selectDrills(DRILLS, TARGET, options).drills.map(({ name }) => name);

t.test('--only and --skip take drills, their variants and groups, and the control always runs', async (t) => {
  t.same(namesOf({}), ['control', 'late-db', 'late-cache', 'plain', 'crash', 'crash-main']);
  t.same(namesOf({ only: ['crash'] }), ['control', 'crash']);
  t.same(namesOf({ only: ['crash-drills, late'] }), ['control', 'late-db', 'late-cache', 'crash', 'crash-main']);
  t.same(namesOf({ only: ['start-drills'], skip: ['late-db'] }), ['control', 'late-cache']);
  t.same(namesOf({ skip: ['running-drills,start-drills', 'crash-drills,stream'] }), ['control', 'plain']);
});

t.test('what is left out is listed as not tried', async (t) => {
  t.match(selectDrills(DRILLS, TARGET, { skip: ['plain'] }), {
    isPartial: true,
    notTried: ['plain (left out by --skip)', 'stream (--stream)'],
  });
  t.equal(selectDrills(DRILLS, TARGET, { skip: ['stream'] }).isPartial, false);
});

t.test('a name that is no drill, or whose option is missing, is refused', async (t) => {
  t.throws(() => namesOf({ skip: ['stop-drill'] }), { message: 'Did you mean "stop-drills"?' });
  t.throws(() => namesOf({ only: ['stream'] }), { message: 'needs --stream' });
});

t.test('the two options that add most drills are suggested', async (t) => {
  const withState = { suggests: () => ({ option: '--env DATA={dir}', tries: 'first starts' }) };
  const all = [
    CONTROL,
    optional('stream', 'stream'),
    optional('routing-lag', 'lag', '--lag 1s'),
    optional('pid-1', 'profile', '--profile docker'),
    drill('crash-at-start', 'crash', withState),
    drill('start-together', 'start', withState),
  ];
  const passed = [{ drill: CONTROL, run: { history: {} } }];
  const options = (target, results) => suggestions(all, target, results).map(({ option }) => option);
  t.same(options({}, passed), ['--env DATA={dir}', '--lag 1s']);
  t.same(options({ lag: '1s' }, passed), ['--env DATA={dir}', '--profile docker'], 'but none that was given');
  const failed = [{ ...passed[0], drill: { ...CONTROL, rulesOut: () => 'the control did not pass' } }];
  t.same(options({}, failed), [], 'and none while the control fails');
});
