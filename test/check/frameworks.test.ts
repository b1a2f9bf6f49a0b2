/** Express and Fastify as they come. Counts are [answered, dropped] of six. */
import t from 'tap';
import { server } from '../support/cli.js';
import { drillsAs } from '../support/recorded.js';

const node = (file, ...args) => [process.execPath, server(file), ...args];

const CASES = [
  ...['express.mjs', 'fastify.mjs'].flatMap((file) => [
    [`${file}, no handler`, node(file), ['plain'], [0, 6], ['in-flight-lost']],
    [`${file}, close()`, node(file, 'close'), ['plain'], [6, 0], []],
    [
      `${file}, close(), keep-alive`,
      node(file, 'close'),
      ['keep-alive-held', '--grace', '1s'],
      [6, 0],
      ['idle-connection-blocks-exit'],
    ],
  ]),
  [
    'express.mjs, close(), 16 MiB',
    node('express.mjs', 'close'),
    ['slow-reader', '--path', '/big'],
    [0, 6],
    ['response-truncated'],
  ],
];

for (const [title, ...expected] of CASES) t.test(title, drillsAs(...expected));
