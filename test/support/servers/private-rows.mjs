// Keeps rows in a file, and sessions in memory. OWNER=session shows a row only to its session. VOLATILE keeps rows in memory.
import { randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';

const { ROWS, OWNER, VOLATILE, WAITING, PORT } = process.env;
const rows = JSON.parse(readFileSync(ROWS, { encoding: 'utf8', flag: 'a+' }) || '[]');
const save = () => writeFileSync(ROWS, JSON.stringify(rows));
const sessions = new Set();

createServer(({ method, url, headers: { cookie } }, response) => {
  const send = (status, body, headers) => response.writeHead(status, headers).end(JSON.stringify(body));
  const [, table, id] = url.split('/');
  if (table === 'login') {
    const session = `sid=${randomUUID()}`;
    sessions.add(session);
    return send(200, {}, { 'set-cookie': session });
  }
  const owner = OWNER === 'session' && sessions.has(cookie) ? cookie : '';
  const ofTable = rows.filter((row) => row.table === table);
  if (method === 'POST') {
    const row = { table, owner, id: OWNER ? randomUUID() : String(ofTable.length + 1) };
    rows.push(row);
    if (!VOLATILE) save();
    return send(201, row, { location: `/${table}/${row.id}` });
  }
  const visible = ofTable.filter((row) => row.owner === owner && !row.removed);
  if (!id) return send(200, visible);
  const row = visible.find((each) => each.id === id);
  if (!row) return send(404, {});
  // The second row's removal is refused, as if its flow had broken.
  if (method === 'DELETE' && id !== '2') {
    row.removed = true;
    save();
  }
  return send(WAITING && id === '2' ? Number(WAITING) : 200, row);
}).listen(PORT, '127.0.0.1');
