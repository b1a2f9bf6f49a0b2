import t from 'tap';
import { masker } from '#harness/core/config/secrets/mask';
import { worldSpecOf } from '#harness/kinds/experiment/experiment';
import { readInspection } from '#harness/kinds/jobs/inspection';
import { awaitedTextFinder } from '#harness/worlds/real/keeper/awaited-text';
import { idMasker, secretTexts } from '#harness/worlds/real/secrets';
import { experimentOf } from '../support/experiment.js';

const SECRET = 'p"a\\s/s <w&ö+rd😀';
const json = (text) => JSON.stringify(text).slice(1, -1);
const unicodeEscaped = (pattern) =>
  json(SECRET).replace(pattern, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

t.test('a secret is masked in each common encoding', async (t) => {
  const mask = masker([SECRET]);
  for (const [name, form] of Object.entries({
    plain: SECRET,
    JSON: json(SECRET),
    'JSON in JSON': json(json(SECRET)),
    PHP: json(SECRET).replaceAll('/', '\\/'),
    Go: unicodeEscaped(/[<>&]/g),
    Python: unicodeEscaped(/[^ -~]/g),
    URL: encodeURIComponent(SECRET),
    'URL path': encodeURI(SECRET),
    'URL, twice': encodeURIComponent(encodeURIComponent(SECRET)),
    'URL, lower case': encodeURIComponent(SECRET).replace(/%../g, (byte) => byte.toLowerCase()),
    form: `${new URLSearchParams({ a: SECRET })}`.slice(2),
    HTML: SECRET.replace('&', '&amp;').replace('<', '&lt;').replace('"', '&#34;'),
    base64url: Buffer.from(SECRET).toString('base64url'),
    hex: Buffer.from(SECRET).toString('hex'),
  }))
    t.equal(mask(`a ${form} b`), 'a *** b', name);
  for (const user of ['u:', 'us:', 'use:'])
    t.match(mask(Buffer.from(`${user}${SECRET}!`).toString('base64')), /^.{2,6}\*\*\*.{1,5}$/);
  t.equal(mask('p"a and other text'), 'p"a and other text');
});

t.test('secrets that overlap, are long, or are all backslashes are masked whole', async (t) => {
  t.equal(masker(['abcdefgh', 'cdefghij'])('-abcdefghij-'), '-***-');
  const long = Array.from({ length: 5000 }, (_, index) => `${index}-`).join('');
  t.match(masker([long])(`<${long}>`), /^<\*+>$/);
  t.equal(masker([`${'\\'.repeat(60)}x`])(`${'\\'.repeat(200)}y`), `${'\\'.repeat(200)}y`);
});

t.test('literal credentials in headers are secrets', async (t) => {
  const headers = {
    authorization: 'Token abc123',
    'Proxy-Authorization': `Basic ${btoa('me:swordfish')}`,
    Cookie: 'theme=dark; sid=0123456789',
    Accept: 'text/plain',
  };
  const mask = masker(secretTexts(worldSpecOf(experimentOf({ worker: { fixture: {} }, load: { burst: 1, headers } }))));
  t.equal(
    mask(`abc123 ${btoa('me:swordfish')} swordfish 0123456789 dark text/plain`),
    '*** *** *** *** dark text/plain',
  );
});

t.test('ids stay distinct, and inspect gives the same ones', async (t) => {
  const jobs = { kind: 'jobs', worker: { command: 'x' }, enqueue: { command: 'x', items: 1200 }, deadline: '1s' };
  const text = masker(['1001', 'hunter2-hunter2']);
  const id = idMasker(worldSpecOf(experimentOf(jobs)), text);
  t.strictSame(['1001', '11', 'b'].map(id), ['1001', '11', 'b']);
  t.match(id('a-1001'), /^a-\*\*\*#[0-9a-f]{16}$/);
  t.not(id('a-1001'), id('a-hunter2-hunter2'));
  const read = (output) => readInspection(output, { text, id }, ['p_1001']);
  t.strictSame(read('{"failed": [1001, "a-1001"], "waiting": 1001, "metrics": {"p_1001": 10, "q_1001": 1}}'), {
    failed: ['1001', id('a-1001')],
    cancelled: [],
    waiting: 1001,
    metrics: { p_1001: 10, q____: 1 },
  });
  for (const output of ['hunter2-hunter2 and a good deal more', '{"hunter2-hunter2": 0}'])
    t.match(read(output), /^its output (?!.*hunter)/);
});

t.test('awaited text is found across chunks and colour codes, and not across lines', async (t) => {
  const found = (...chunks) => chunks.map(awaitedTextFinder(['is ready'])).map(({ length }) => length);
  t.strictSame(found('is \u001b[3', '2mrea', 'dy'), [0, 0, 1]);
  t.strictSame(found(`${'9%\r'.repeat(50_000)}is r`, 'eady\n', 'more\n'), [0, 1, 0]);
  t.strictSame(found('is \n', 'ready'), [0, 0]);
});

t.test('every credential header is masked in logs, and so are the credentials inside a URL', async (t) => {
  process.env.TEST_DATABASE_URL = 'postgres://me:pass%2Fword9@127.0.0.1/db?sslmode=verify-full';
  t.teardown(() => delete process.env.TEST_DATABASE_URL);
  const worker = { command: 'x', env: { DB_PASSWORD: 'literal-one', URL: { fromEnv: 'TEST_DATABASE_URL' } } };
  const headers = {
    'X-Api-Key': 'api-key-1',
    'PRIVATE-TOKEN': 'token-22',
    'X-Auth': 'on',
    'Idempotency-Key': 'order-123',
  };
  const load = { burst: 1, path: '/a?token=in-the-query', headers };
  t.equal(
    masker(secretTexts(worldSpecOf(experimentOf({ worker, load }))))(
      'literal-one api-key-1 token-22 pass/word9 pass%2Fword9 in-the-query on order-123 verify-full',
    ),
    '*** *** *** *** *** *** on order-123 verify-full',
  );
});
