// Works off the files in {dir}/queue. With FORM=removes-first, a kill loses the item in hand.
import fs from 'node:fs';

const { FORM, EXITDRILL_DIR, EXITDRILL_EFFECTS } = process.env;
const queue = `${EXITDRILL_DIR}/queue`;

setInterval(() => {
  const [id] = fs.readdirSync(queue);
  if (id === undefined) return;
  if (FORM === 'removes-first') fs.unlinkSync(`${queue}/${id}`);
  fs.appendFileSync(EXITDRILL_EFFECTS, `done ${id}\n`);
  if (FORM !== 'removes-first') fs.unlinkSync(`${queue}/${id}`);
}, 20);
