import t from 'tap';
import { headersOf } from '#harness/worlds/protocols/http1/response-head';

t.test('a header value loses its padding, and no byte of its own', async (t) => {
  const city = Buffer.from('Bogotà').toString('latin1');
  t.same(headersOf({ text: `HTTP/1.1 200 OK\r\nX-City: \t${city} \r\nX-Empty: \r\nX-One:1\r\n\r\n` }), [
    ['x-city', city],
    ['x-empty', ''],
    ['x-one', '1'],
  ]);
});

t.test('a folded header is one line, with a space for each fold', async (t) => {
  const text =
    'HTTP/1.1 200 OK\r\n of: no header\r\nLink: </a>;\r\n\t rel=next \r\nLocation:\r\n /b\r\n \r\nX-One: 1\r';
  t.same(headersOf({ text }), [
    ['link', '</a>; rel=next'],
    ['location', '/b'],
    ['x-one', '1'],
  ]);
});
