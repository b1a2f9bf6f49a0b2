// Keeps notes in files. FORM picks how it saves them.
import fs from 'node:fs';
import http from 'node:http';

const { FORM, DATA = process.env.EXITDRILL_DIR, PORT, MIRROR_PORT, ELSEWHERE, EXITDRILL_EFFECTS } = process.env;
const file = `${DATA}/notes.json`;
const notes = JSON.parse((fs.existsSync(file) && fs.readFileSync(file, 'utf8')) || '[]');

function sync(path) {
  const fd = fs.openSync(path);
  fs.fsyncSync(fd);
  fs.closeSync(fd);
}

function save() {
  if (FORM === 'in-place') return fs.writeFileSync(file, JSON.stringify(notes));
  fs.writeFileSync(`${file}.new`, JSON.stringify(notes));
  if (FORM !== 'no-sync') sync(`${file}.new`);
  fs.renameSync(`${file}.new`, file);
  if (FORM !== 'no-sync' && FORM !== 'no-folder-sync') sync(DATA);
}

http
  .createServer(async ({ method, url }, response) => {
    if (method === 'GET') return response.end(JSON.stringify(notes));
    notes.push(url.slice(1));
    if (FORM === 'answers-first') response.end('ok');
    save();
    if (ELSEWHERE) fs.writeFileSync(ELSEWHERE, url);
    if (EXITDRILL_EFFECTS) fs.appendFileSync(EXITDRILL_EFFECTS, `done ${url.slice(1)}\n`);
    if (MIRROR_PORT) await fetch(`http://127.0.0.1:${MIRROR_PORT}${url}`, { method });
    response.end();
  })
  .listen(Number(PORT), '127.0.0.1');
