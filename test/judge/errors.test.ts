/** An error fails the run unless something accepts it. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { parse } from 'yaml';
import { diagnose, shownFindings } from '#harness/judge/diagnose';
import { judge } from '#harness/kinds/experiment/evaluate';
import { codes, exitdrill, exitdrillJson, project, runDirs } from '../support/cli.js';
import { experimentOf, simulate } from '../support/experiment.js';
import { ends, exits, judged, request, signalled, starts, stops } from '../support/history.js';

const NO_DRAIN = {
  worker: { fixture: { work: '300ms', shutdown: 'abrupt' } },
  load: { burst: 4 },
  faults: [{ do: 'stop', when: { inFlight: 4 }, after: '100ms' }],
};
const SHORT_GRACE = { ...NO_DRAIN, worker: { fixture: { work: '300ms' } }, supervisor: { stop: { grace: '20ms' } } };
const BAD_RELEASE = {
  worker: { fixture: {}, ready: { timeout: '500ms' } },
  load: { rate: '10/s', duration: '1s' },
  faults: [{ do: 'deploy', to: { fixture: { neverStarts: true } }, when: { at: '100ms' } }],
};
const RUNNER = { label: 'ci', named: false };

async function gated(settings, expect) {
  const { history } = await simulate(settings);
  return judge(experimentOf({ ...settings, expect }), history, { expectations: true, errors: true });
}

t.test('what accepts an error', async (t) => {
  for (const [settings, expect, acceptedBy] of [
    [NO_DRAIN, { findings: { present: ['in-flight-lost'] } }, 'expect.findings.present'],
    [NO_DRAIN, { findings: { ignore: ['in-flight-lost'] } }, 'expect.findings.ignore'],
    [NO_DRAIN, { dropped: 4 }, 'expect.dropped'],
    [NO_DRAIN, { dropped: { max: 9 } }, 'expect.dropped'],
    [SHORT_GRACE, { dropped: { min: 1 } }, 'expect.dropped'],
    [SHORT_GRACE, { graceKills: 1 }, 'expect.graceKills'],
    [BAD_RELEASE, { findings: { present: ['deploy-stalled'] } }, 'expect.findings.present'],
    [{ ...NO_DRAIN, sim: { expect: { dropped: 4 } } }, undefined, 'sim.expect.dropped'],
  ])
    t.match(await gated(settings, expect), { verdict: 'pass', findings: [{ acceptedBy }] }, JSON.stringify(expect));
});

t.test('what does not, and the line that would', async (t) => {
  for (const [settings, expect, code] of [
    [NO_DRAIN, undefined, 'in-flight-lost'],
    [NO_DRAIN, { sent: 4, answered: { max: 4 } }, 'in-flight-lost'],
    [NO_DRAIN, { rejected: { max: 4 }, graceKills: { max: 1 } }, 'in-flight-lost'],
    [NO_DRAIN, { findings: { ignore: ['grace-too-short'], absent: ['orphan-left'] } }, 'in-flight-lost'],
    [{ ...NO_DRAIN, varies: ['dropped'] }, undefined, 'in-flight-lost'],
    [BAD_RELEASE, { dropped: { max: 5 }, restarts: { min: 1 } }, 'deploy-stalled'],
  ]) {
    const result = await gated(settings, expect);
    t.same([result.verdict, result.reasonCode, result.unaccepted], ['fail', 'error-finding', [code]]);
    t.notMatch(result.acceptWith, '\n');
    t.equal((await gated(settings, parse(result.acceptWith).expect)).verdict, 'pass', result.acceptWith);
  }
  t.match(await gated(NO_DRAIN, { dropped: 0 }), { reasonCode: 'expectation-missed', acceptWith: undefined });
  t.throws(() => experimentOf({ ...NO_DRAIN, expect: { findings: { absent: ['gave-up'], ignore: ['gave-up'] } } }), {
    message: /also listed as ignored/,
  });
});

const COMMAND = { worker: { command: ['sh', 'start.sh'] } };
const process = (pid, name, listening) => ({ pid, name, listening, generation: 1 });
const survey = (atMs, moment, processes) => ({ ...stops(atMs)[1], moment, processes });
const leaving = (survivor) => [{ ...exits(205, 'SIGTERM'), survivors: [survivor] }, survey(999, 'end', [survivor])];
const real = (pieces, expect, stored) =>
  judged(pieces, { ...COMMAND, expect }, { errors: true, baseline: { stored, runner: RUNNER } });

/** A server that does not drain, and leaves a helper behind. */
const cutOff = [starts(0, 50), request(1, 100, 204, 'closed', { stage: 'read' }), stops(200, { 1: 'read' })];
const withOrphan = [cutOff, leaving(process(7, 'helper', false)), ends(1000)];

t.test('a metric accepts only the error that explains it', async (t) => {
  t.match(real(withOrphan, { dropped: 1 }), {
    reasonCode: 'error-finding',
    unaccepted: { length: 1, 0: 'orphan-left' },
  });
});

t.test('a baseline accepts the errors that it lists; one with no list, those that explain its metrics', async (t) => {
  const without = [cutOff, exits(205, 'SIGTERM'), ends(1000)];
  const exact = real(without).metrics;
  const baseline = (findings) => ({ version: 2, real: { settings: {}, exact, runners: {}, findings } });
  for (const findings of [['in-flight-lost'], undefined]) {
    t.match(real(without, undefined, baseline(findings)), { verdict: 'pass', findings: [{ acceptedBy: 'baseline' }] });
    t.same(real(withOrphan, undefined, baseline(findings)).unaccepted, ['orphan-left']);
  }
  t.equal(real(without, undefined, baseline([])).reasonCode, 'error-finding', 'the same loss from another cause');
  t.equal(
    real(without, undefined, { version: 2, simulated: baseline().real }).verdict,
    'fail',
    'nor for another world',
  );
});

t.test('a symptom is hidden from the output, and not from the gates', async (t) => {
  const server = process(7, 'node', true);
  const wrapped = [
    starts(0, 50),
    request(1, 100, 400, 200),
    [stops(200)[0], survey(200, 'signal', [process(101, 'sh', false), server]), signalled(200, 'SIGTERM', 'stop')],
    leaving(server),
    ends(1000),
  ];
  const ignore = ['signal-not-forwarded'];
  t.match(real(wrapped), { findings: { length: 1, 0: { symptoms: ['orphan-left'] } }, unaccepted: ignore });
  t.equal(real(wrapped, { findings: { ignore } }).verdict, 'pass');
  const forbidden = real(wrapped, { findings: { ignore, absent: ['orphan-left'] } });
  t.same([forbidden.verdict, codes(forbidden)], ['fail', ['orphan-left', 'signal-not-forwarded']]);
});

t.test('a warning hides no error', async (t) => {
  const rule = (more) => ({ severity: 'error', detect: () => 'seen', ...more });
  const shown = (severity) =>
    shownFindings(
      diagnose(
        {
          exact: rule({ hides: { coarse: 'coarser', symptom: 'symptom' }, adviceFor: () => ({ severity }) }),
          coarse: rule(),
          symptom: rule(),
        },
        { metrics: {} },
      ),
    ).map(({ code }) => code);
  t.same([shown('error'), shown('warning')], [['exact'], ['coarse', 'symptom', 'exact']]);
});

t.test('an error fails a run whose other fault never fired', async (t) => {
  const faults = [...NO_DRAIN.faults, { do: 'kill', when: { log: 'never said' } }];
  t.match(await gated({ ...NO_DRAIN, faults }), { reasonCode: 'error-finding', reason: /never fired/ });
  t.equal((await gated({ ...NO_DRAIN, faults }, { dropped: 4 })).verdict, 'inconclusive');
});

t.test('a deploy passes only if the new release got work', async (t) => {
  const deploy = (requests, to) =>
    gated({
      worker: { fixture: { work: '5ms' } },
      load: { requests, interval: '20ms' },
      faults: [{ do: 'deploy', to, when: { answered: 2 } }],
    });
  const to = { env: { RELEASE: '2' } };
  t.match(await deploy(3, to), { verdict: 'inconclusive', reasonCode: 'release-not-tried' });
  t.equal((await deploy(30, to)).verdict, 'pass');
  t.match((await deploy(3)).notices.join(), /shows only how the old ones stop/, 'the same release has been tried');
});

t.test('from the command line: fail, accept, pass, and every output has the line', async (t) => {
  const dir = project(t, NO_DRAIN);
  const line = 'expect: { findings: { ignore: [in-flight-lost] } }';
  const failed = await exitdrill(dir, ['run', 'x', '--sim', '--junit', 'j.xml']);
  t.match(failed, { exitCode: 1, stdout: `\n    ${line}\n` });
  t.match(readFileSync(join(dir, 'j.xml'), 'utf8'), line);
  t.equal((await exitdrill(dir, ['report', runDirs(dir)[0]])).exitCode, 1);
  t.match(readFileSync(join(dir, 'results/report.html'), 'utf8'), line);

  t.match(await exitdrill(dir, ['accept', 'x', '--sim']), { exitCode: 0, stdout: /error in-flight-lost +accepted/ });
  const file = join(dir, 'results/baselines/x.json');
  const baseline = JSON.parse(readFileSync(file, 'utf8'));
  t.same(baseline.simulated.findings, ['in-flight-lost']);
  t.match(await exitdrill(dir, ['run', 'x', '--sim']), { exitCode: 0, stdout: /accepted by the baseline/ });

  writeFileSync(file, JSON.stringify({ ...baseline, simulated: { ...baseline.simulated, findings: [] } }));
  t.match(await exitdrillJson(dir, ['run', 'x', '--sim']), { exitCode: 1, document: { reasonCode: 'error-finding' } });
});
