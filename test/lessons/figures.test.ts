import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { regenerate } from '#harness/teaching/lessons/lesson';
import { lessonSources } from '#harness/teaching/lessons/sources';
import { suffixFits, withSuffix } from '#harness/teaching/lessons/turkish-suffix';
import { exitdrill, ROOT } from '../support/cli.js';
import { marker, regenerated } from '../support/lessons.js';

const FILE = join(ROOT, 'lesson.md');
const sources = lessonSources('results', new AbortController().signal, {
  misses: [],
  staleBaselines: new Map(),
  simulated: new Map(),
})(FILE);
const lessonOf = (text, language) => regenerate(FILE, text, sources, language);
const claim = (words) => `<!-- exitdrill-assert ${words} -->`;

async function filled(words, language) {
  const { files } = await lessonOf(`A ${marker(words)}`, language);
  return /-->(.*)<!-- \/exitdrill/s.exec(files.get(FILE))[1];
}

for (const [words, english, turkish = english] of [
  ['= queue-central.enqueueMs - queue-edge.enqueueMs digits=0 unit=ms', '89 ms'],
  ['= queue-edge.visibleMs - queue-central.visibleMs digits=0', '397'],
  ['= queue-edge.consumerCalls - queue-central.consumerCalls', '86'],
  ['= queue-edge-attempts.deadLettered / queue-edge-attempts.messages * 100 digits=1', '2.1', '2,1'],
  ['= queue-edge-order.staleKeys / queue-edge-order.keys percent digits=1', '52.0%', '%52,0'],
  ['= max(queue-central.sites.enqueueMs / queue-edge.sites.enqueueMs) digits=0', '8'],
  ['= count(queue-central.sites.enqueueMs > 100ms)', '4'],
  ['= count(queue-central.sites)', '6'],
  ['=\u00A0abrupt.dropped\u00A0+\u00A01', '7'],
  ['= crash-backoff.dropped - abrupt.dropped', '4†'],
  ['= abrupt.dropped/abrupt.sent*2+1', '3'],
  ['= abrupt.dropped>abrupt.answered', 'yes', 'evet'],
  ['= -(abrupt.dropped - 6)', '0'],
  ['= sum(crash-backoff.supervisor.restart.delay) unit=s', '3.1 s', '3,1 sn'],
  ['= memory-hard.latencyP50Ms * 0 + 1 real', '1'],
  ['queue-edge queue.retention', '4 d', '4 gün'],
  ['queue-edge queue.retention unit=h bare', '96'],
  ['schedule-berlin year', '2026'],
  ['= round(abrupt.answered + 1.005, 2)', '1.01', '1,01'],
  ['queue-edge queue.order', 'none', 'yok'],
  ['queue-edge transitMs', '517.0', '517,0'],
  ['queue-edge sites.west.enqueueMs', '13'],
  ['schedule-nightly sites.highland.rightTriggers', /^23:00 the day before, /, /^önceki gün 23:00, /],
  ['graceful-50ms dropped set=supervisor.stop.grace=1s', '0'],
  ['graceful-50ms findings', 'grace-too-short'],
  ['graceful-50ms findings.grace-too-short', /^The worker had 50 ms/, 'İşçi, işini bitiremeden sonlandırıldı.'],
])
  t.test(words, async (t) => {
    for (const [language, wanted] of [
      ['en', english],
      ['tr', turkish],
    ])
      t[typeof wanted === 'string' ? 'equal' : 'match'](await filled(words, language), wanted);
  });

t.test('a sweep is a table, with the labels that are given', async (t) => {
  const words = 'queue-edge-outage expired,queue.attempts vary=queue.retention=4d,6d';
  const cells = async (...args) =>
    (await filled(...args))
      .split('\n')
      .filter((line) => /^\| [^:]/.test(line))
      .map((line) =>
        line
          .split('|')
          .slice(1, -1)
          .map((cell) => cell.trim()),
      );
  t.same(await cells(words, 'tr'), [
    ['Saklama süresi', 'Süresi dolan', 'Deneme hakkı'],
    ['4 gün', '4.800', '3'],
    ['6 gün', '0', '3'],
  ]);
  t.same(await cells(`${words} rows="Short, as shipped; <b>" columns=“Lost; Tries”`), [
    ['Retention', 'Lost', 'Tries'],
    ['Short, as shipped', '4,800', '3'],
    ['&#60;b&#62;', '0', '3'],
  ]);
});

t.test('pictures of one experiment get a file each, and a PNG is the same every time', async (t) => {
  const sweep = 'graceful-50ms dropped vary=supervisor.stop.grace=50ms..500ms chart';
  const words = [
    'graceful-50ms timeline',
    'graceful-50ms timeline set=supervisor.stop.grace=1s',
    sweep,
    `${sweep} png`,
  ];
  const { dir } = await regenerated(t, words.map((each) => marker(each)).join('\n\n'));
  const pictures = ['2.svg', 'chart.png', 'chart.svg', 'svg'].map((end) => `lesson.graceful-50ms.${end}`);
  t.same(readdirSync(dir), [...pictures, 'lesson.md']);
  t.match(readFileSync(join(dir, pictures[1]), 'latin1'), /^.PNG/);
  t.match(readFileSync(join(dir, pictures[2]), 'utf8'), /500 ms.*Grace period.*Dropped/s);
  t.equal((await exitdrill(dir, ['lessons', '--check', 'lesson.md'])).exitCode, 0);
});

t.test('a claim that turns false names its line and both values, and nothing is written', async (t) => {
  const lesson = `Lost ${marker('own dropped')}.\nFewer are answered.${claim('own.answered < own.dropped')}\n`;
  const own = (grace) => ({
    experiments: {
      'own.yaml': `include: ${ROOT}experiments/shutdown/graceful-50ms.yaml\nsupervisor: { stop: { grace: ${grace} } }\nexpect: { sent: 6 }`,
    },
  });
  await t.test('true', async (t) =>
    t.match(await regenerated(t, lesson, [], own('50ms')), { exitCode: 0, text: '>6<' }),
  );
  for (const args of [[], ['--check']])
    await t.test(`false ${args}`, async (t) => {
      const { exitCode, stderr, text } = await regenerated(t, lesson, args, own('1s'));
      t.same([exitCode, text], [1, lesson]);
      t.match(stderr, /lesson\.md:2: the claim .* is false: the left side is 6, and the right side is 0/);
    });
});

for (const [text, message] of [
  [claim('queue-central.sites.enqueueMs > 50'), /left side is 33, 85/],
  [
    claim('abrupt.dropped = 6 and abrupt.answered + 1 > 2'),
    /left side is 1, and the right side is 2 \(abrupt.answered is 0\)/,
  ],
  [claim('never-starts-immediate.restarts > 13 real'), /left side is 13/],
  [claim('abrupt.load == crash-backoff.load'), /"burst":6/],
  [claim('not abrupt.findings.in-flight-lost'), /abrupt.findings.in-flight-lost is true/],
  [marker('abrupt findings.grace-too-short'), /does not find grace-too-short/],
  [`<!-- exitdrill-locale tr -->\n\nA ${marker('abrupt answered')}'sını`, /the suffix 'sını does not follow 0/],
  ['A <!--- exitdrill-assert abrupt.dropped > 7 --->', /"abrupt.dropped > 7" is false/],
  ['A <!-- no-assert here --> <!-- exitdrills --> <!--- exitdrill-assert abrupt.dropped > 7-->', /is false/],
])
  t.test(`false: ${text}`, async (t) => t.match((await lessonOf(text)).falseClaims, [{ message }]));

for (const [text, message] of [
  [claim('1 < 2'), /names no figure/],
  [claim('abrupt.dropped'), /is not true or false/],
  [claim('0 < abrupt.dropped < 7'), /Join two comparisons with "and"/],
  [claim('abrupt.dropped != "six"'), /different kinds/],
  [claim('abrupt.latencyP50Ms < 10'), /is not measured/],
  [claim('nothing.dropped > 0'), /no experiment named "nothing"/],
  [claim('abrupt.dropped > 2,5'), /decimals with a point/],
  ['<!-- exitdrill-asert abrupt.dropped > 7 -->', /Did you mean "exitdrill-assert"/],
  ['<!-- exitdril-assert abrupt.dropped > 7 -->', /exitdril-assert is not a marker. Did you mean "exitdrill-assert"/],
  ['<!-- exitdirll-locale tr -->', /Did you mean "exitdrill-locale"/],
  [marker('abrupt findings real'), /holds no findings. Quote a metric/],
  [marker('abrupt timeline real'), /`exitdrill report` draws a real run/],
  [marker('abrupt dropped set=load.holdBack=10ms'), /has no simulation, because of load.holdBack\. Add "real"/],
  ['<!-- exitdrill assert abrupt.dropped > 7 -->', /with a hyphen/],
  ['<!-- exitdrill-locale de -->', /"de" is not a locale/],
  [marker('abrupt dropped', claim('abrupt.dropped > 7')), /would be overwritten/],
  [marker('= abrupt.dropped / abrupt.answered'), /divides by zero/],
  [marker('= abrupt.dropped +'), /cannot be read/],
  [marker('= graceful-50ms.sent-graceful-50ms.dropped'), /Write graceful-50ms.sent - graceful-50ms.dropped\.$/],
  [marker('= 1-abrupt.dropped'), /Write 1 - abrupt.dropped\.$/],
  [marker('= queue-edge.sites.far-west.enqueueMs'), /Write sites.SITE.COLUMN/],
  [marker('= process.exit(1) + abrupt.dropped'), /"process.exit" is not an operator or a function/],
  [marker('= queue-edge.sites.enqueueMs'), /is not one number/],
  [marker('abrupt dropped digit=1'), /Did you mean "digits"/],
  [marker('abrupt dropped unit=s'), /dropped is a count or a word, so unit=s does not fit/],
  [marker('abrupt stopMs unit=MiB'), /stopMs is a duration/],
  [marker('abrupt stopMs percent'), /percent does not fit/],
  [marker('abrupt,graceful-50ms stopMs unit=s'), /give the headings/],
  [claim('never-starts-immediate.restarts != 14 real'), /over a real range/],
  [marker('abrupt dropped png'), /png does not apply to a figure/],
  [marker('abrupt dropped real set=load.burst=1'), /one setting only/],
  [marker('abrupt,graceful-50ms dropped rows=One'), /1 label for 2 rows/],
  [marker('abrupt dropped suffix=sı'), /is for Turkish/],
  [marker('queue-edge enqueueMs', '17,5'), /filled in Turkish, and the file states no locale/],
])
  t.test(`refused: ${text}`, (t) => t.rejects(lessonOf(text), { name: 'BadInputError', message }));

t.test("the file's locale comes before the option", async (t) => {
  const lesson = `<!-- exitdrill-locale tr -->\n\nA ${marker('crash-backoff dropped suffix=sını')}`;
  t.match((await regenerated(t, lesson, ['--locale', 'en'])).text, ">10'unu†<");
});

t.test('a Turkish suffix follows the number', async (t) => {
  const forms = {
    sını: "6'sını 10'unu 0'ını 2'sini 3'ünü 4'ünü 9'unu 20'sini 40'ını 100'ünü 1.000'ini 2.400'ünü 2.000.000'unu %2,1'ini 52,0'ını",
    yı: "0'ı 6'yı 7'yi 5'i 30'u",
    da: "03:00'te 02:30'da 3'te 6'da 40'ta 70'te 8'de 50_ms'de 2_sa'te 4_günde 5_dk'da 40_MiB'ta",
    ncı: "1'inci 2'nci 4'üncü 6'ncı 9'uncu",
    nın: "2'nin 5'in 90'ın",
    ydı: "6'ydı 4'tü 10'du",
    daki: "9'daki 5'teki",
  };
  for (const [suffix, list] of Object.entries(forms))
    for (const form of list.split(' ').map((each) => each.replace('_', ' '))) {
      const [, figure, typed] = /^(.*(?:gün|(?=')))'?(.*)$/.exec(form);
      t.equal(withSuffix(figure, suffix), form);
      t.ok(suffixFits(figure, typed), `${form} may be typed`);
    }
  t.same([suffixFits('6', 'ı'), suffixFits('10', 'sını'), suffixFits('3', 'de')], [false, false, false]);
  t.throws(() => withSuffix('10', 'unu'), /as it follows 6/);
});
